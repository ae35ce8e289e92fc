#pragma once

#include <memory>
#include <optional>

#include "process/file_lock.hpp"

namespace warplab {

/// This process's right to use the GPU, which it opens. Most of a check's time there goes into
/// making inputs and references on the host, so as many checks as the GPU has memory for do that
/// side by side. Only timing has the GPU alone.
class GpuTurn {
 public:
  /// Waits for a seat, and until no one is timing.
  GpuTurn();
  GpuTurn(const GpuTurn&) = delete;
  ~GpuTurn();

  /// While this lasts, no other warplab uses the GPU.
  class Alone {
   public:
    explicit Alone(GpuTurn& turn) : turn_(turn) { turn.use_.hold(FileLock::Mode::exclusive); }
    Alone(const Alone&) = delete;
    ~Alone() { turn_.use_.hold(turn_.between_timings_); }

   private:
    GpuTurn& turn_;
  };

  /// While this lasts, this process must not use the GPU, and another may time.
  class Away {
   public:
    /// Waits for this process's work on the GPU.
    explicit Away(GpuTurn& turn);
    Away(const Away&) = delete;
    ~Away() { turn_.use_.hold(turn_.between_timings_); }

   private:
    GpuTurn& turn_;
  };

 private:
  std::unique_ptr<FileLock> seat_;
  std::optional<FileLock> door_;  ///< Whoever holds it may open the GPU.
  FileLock use_;
  FileLock::Mode between_timings_ = FileLock::Mode::shared;
};

}  // namespace warplab
