#include "process/host_failure.hpp"

#include <fmt/core.h>

#include <csignal>
#include <cstring>

namespace warplab {

Finding host_crash(int signal, bool on_device, CallStack stack) {
  Finding finding{.kind = Kind::crash,
                  .message = fmt::format("the host code crashes: {}", strsignal(signal)),
                  .stack = std::move(stack),
                  .signal = signal};
  if (signal == SIGSEGV && on_device) {
    finding.message = "the host code crashes as it follows a pointer to device memory";
    finding.suggestion =
        "Only a kernel can read or write through a device pointer. To clear device memory, call "
        "cudaMemset.";
  } else if (signal == SIGSEGV) {
    finding.suggestion =
        "Look for a null pointer, an index out of range, or recursion without end.";
  } else if (signal == SIGFPE) {
    finding.suggestion = "Look for a division by zero: a size may be 0.";
  } else if (signal == SIGABRT) {
    finding.suggestion = "An assertion has failed, or an exception was not caught.";
  }
  return finding;
}

}  // namespace warplab
