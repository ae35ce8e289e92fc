#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <future>
#include <vector>

#include "model/allowance.hpp"

namespace warplab {

/// Runs jobs on that many threads. Rethrows the first exception.
inline void run_in_parallel(const std::vector<std::function<void()>>& jobs,
                            int workers = granted_cores()) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> running;
  for (int worker = 0; worker < std::min(workers, static_cast<int>(jobs.size())); ++worker) {
    running.push_back(std::async(std::launch::async, [&] {
      for (std::size_t job = next++; job < jobs.size(); job = next++) jobs[job]();
    }));
  }
  for (std::future<void>& worker : running) worker.get();
}

/// Calls `work(start, count)` for each piece of a range, on all cores if there are several.
inline void for_each_piece(std::uint64_t total, std::uint64_t piece,
                           const std::function<void(std::uint64_t, std::uint64_t)>& work) {
  std::vector<std::function<void()>> jobs;
  for (std::uint64_t start = 0; start < total; start += piece)
    jobs.emplace_back([=, &work] { work(start, std::min(piece, total - start)); });
  jobs.size() == 1 ? jobs.front()() : run_in_parallel(jobs);
}

}  // namespace warplab
