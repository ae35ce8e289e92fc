// What the `main` that is made for `explain --launch` needs, and CUDA has no call for. See
// explain/launch/buffers.cuh.
#include <fmt/core.h>

#include "runtime/entry.hpp"

using namespace warplab;
using namespace warplab::runtime;

WARPLAB_EXPORT void warplab_name_buffer(const void* start, const char* name) {
  enter_always([&] { driver().rename(address_of(start), fmt::format("`{}`", name)); });
}

WARPLAB_EXPORT bool warplab_is_unwritten(const void* start, std::size_t bytes) {
  bool unwritten = false;
  enter_always([&] { unwritten = driver().is_unwritten({address_of(start), bytes}); });
  return unwritten;
}

WARPLAB_EXPORT void warplab_note_unwritten(const char* name) {
  enter_always([&] { driver().note(fmt::format("Nothing has written to `{}`.", name)); });
}

WARPLAB_EXPORT void warplab_refuse_buffer(const char* reason) {
  enter_always([&] { throw Halt({.kind = Kind::limit, .message = reason}); });
}
