// Built once for each lesson, and linked with each submission. It is the entry point even if the
// student keeps a `main` of their own in the file.
#include "runtime/caller.hpp"
#include "task.hpp"

void warplab_call(const std::uint64_t* words) {
  warplab::runtime::call(&WARPLAB_FUNCTION, words);
}

extern "C" int __wrap_main() {                 // The linker's name for it.
  for (;;) warplab_call(warplab_next_call());  // The suite ends this process.
}
