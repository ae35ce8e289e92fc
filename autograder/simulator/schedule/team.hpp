#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace warplab::sim {

/// Threads that help the caller with many short loops. It never waits for one that has not begun a
/// part, so a busy machine costs it no more than the help.
class Team {
 public:
  /// Gets a member's number, which is 0 for the caller, and an index. It must not throw.
  using Work = std::function<void(int member, std::size_t index)>;

  explicit Team(int members);
  Team(const Team&) = delete;
  ~Team();

  void for_each(std::size_t count, const Work& work);

 private:
  void help(int member, std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable work_given_;
  std::condition_variable work_done_;
  const Work* work_ = nullptr;
  std::size_t next_ = 0;
  std::size_t count_ = 0;
  int busy_ = 0;
  bool stopping_ = false;
  std::size_t members_;
  std::vector<std::jthread> helpers_;
};

}  // namespace warplab::sim
