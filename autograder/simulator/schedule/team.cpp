#include "simulator/schedule/team.hpp"

namespace warplab::sim {

Team::Team(int members) : members_(members) {
  for (int member = 1; member < members; ++member) {
    helpers_.emplace_back([this, member] {
      std::unique_lock lock(mutex_);
      while (!stopping_) {
        help(member, lock);
        work_given_.wait(lock, [&] { return stopping_ || next_ < count_; });
      }
    });
  }
}

Team::~Team() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  work_given_.notify_all();
}

void Team::for_each(std::size_t count, const Work& work) {
  std::unique_lock lock(mutex_);
  work_ = &work;
  next_ = 0;
  count_ = count;
  work_given_.notify_all();
  help(0, lock);
  work_done_.wait(lock, [&] { return busy_ == 0; });
}

/// Parts get shorter towards the end, so that all members finish together.
void Team::help(int member, std::unique_lock<std::mutex>& lock) {
  while (next_ < count_) {
    const std::size_t first = next_;
    const std::size_t end = next_ += (count_ - next_) / (2 * members_) + 1;
    ++busy_;
    lock.unlock();
    for (std::size_t index = first; index < end; ++index) (*work_)(member, index);
    lock.lock();
    if (--busy_ == 0) work_done_.notify_one();
  }
}

}  // namespace warplab::sim
