#include "runtime/host_accesses.hpp"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <ext/atomicity.h>

#include "analysis/streams/byte_set.hpp"
#include "runtime/entry.hpp"
#include "runtime/host_buffers.hpp"

namespace warplab::runtime {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;

/// All shared memory lies between these, which spares most accesses any other test.
std::atomic<Address> lowest_shared = ~Address{0};
std::atomic<Address> highest_shared = 0;

/// A cache of pages where the driver has no interest in reads, and one for writes.
std::array<std::array<std::atomic<Address>, 512>, 2> quiet_pages;

bool instrumented = false;
[[gnu::tls_model("initial-exec")]] thread_local bool in_host_function = false;
[[gnu::tls_model("initial-exec")]] thread_local bool signalled = false;

[[gnu::noinline]] void tell_driver(Extent extent, bool writes, bool strong,
                                   std::atomic<Address>& quiet) {
  enter_from_host_code([&] {
    if (in_host_function) return driver().work_uses(extent, writes);
    if (driver().host_uses(extent, writes, strong))
      quiet.store(extent.address / ByteSet::page_bytes, relaxed);
  });
}

inline void see(const volatile void* pointer, std::size_t bytes, bool writes, bool strong = false) {
  if (strong && writes) signalled = true;
  const auto address = reinterpret_cast<Address>(pointer);
  if (address >= highest_shared.load(relaxed) || address + bytes <= lowest_shared.load(relaxed))
    return;
  const Address page = address / ByteSet::page_bytes;
  std::atomic<Address>& quiet = quiet_pages[writes ? 1 : 0][page % quiet_pages[0].size()];
  const bool one_page = (address + bytes - 1) / ByteSet::page_bytes == page;
  if (bytes != 0 && (quiet.load(relaxed) != page || !one_page || in_host_function))
    tell_driver({address, bytes}, writes, strong, quiet);
}

}  // namespace

void watch_host_accesses(Extent shared) {
  lowest_shared = std::min(lowest_shared.load(), shared.address);
  highest_shared = std::max(highest_shared.load(), shared.address + shared.bytes);
}

bool shares_memory() {
  return highest_shared != 0;
}

void rewatch_host_accesses() {
  for (auto& cache : quiet_pages) {
    for (std::atomic<Address>& page : cache) page.store(0, relaxed);
  }
}

bool run_host_function(const std::function<void()>& function) {
  signalled = false;
  in_host_function = true;
  call_host_code(function);
  in_host_function = false;
  // A thread that is started, or woken through the C++ library, is a signal that we do not see.
  return signalled || !instrumented || !__gnu_cxx::__is_single_threaded();
}

// NOLINTBEGIN(bugprone-macro-parentheses)

WARPLAB_EXPORT void __tsan_init() {
  instrumented = true;
  track_host_buffers();
}

#define WARPLAB_ACCESS(name, bytes, writes, strong) \
  WARPLAB_EXPORT void __tsan_##name(void* at) {     \
    see(at, bytes, writes, strong);                 \
  }

#define WARPLAB_ACCESSES(bytes)                            \
  WARPLAB_ACCESS(read##bytes, bytes, false, false)         \
  WARPLAB_ACCESS(write##bytes, bytes, true, false)         \
  WARPLAB_ACCESS(volatile_read##bytes, bytes, false, true) \
  WARPLAB_ACCESS(volatile_write##bytes, bytes, true, true)

WARPLAB_ACCESSES(1)
WARPLAB_ACCESSES(2)
WARPLAB_ACCESSES(4)
WARPLAB_ACCESSES(8)
WARPLAB_ACCESSES(16)
WARPLAB_ACCESS(vptr_update, sizeof(void*), true, false)

WARPLAB_EXPORT void __tsan_read_range(void* at, std::size_t bytes) {
  see(at, bytes, false);
}

WARPLAB_EXPORT void __tsan_write_range(void* at, std::size_t bytes) {
  see(at, bytes, true);
}

// The compiler leaves it to us to carry out an atomic. The strongest order serves for any.

#define WARPLAB_UPDATE(bits, name, builtin)                                                    \
  WARPLAB_EXPORT std::uint##bits##_t __tsan_atomic##bits##_##name(std::uint##bits##_t* at,     \
                                                                  std::uint##bits##_t value) { \
    see(at, sizeof value, false, true);                                                        \
    see(at, sizeof value, true, true);                                                         \
    return builtin(at, value, __ATOMIC_SEQ_CST);                                               \
  }

#define WARPLAB_COMPARE(bits, name)                                                        \
  WARPLAB_EXPORT bool __tsan_atomic##bits##_compare_exchange_##name(                       \
      std::uint##bits##_t* at, std::uint##bits##_t* expected, std::uint##bits##_t value) { \
    see(at, sizeof value, false, true);                                                    \
    see(at, sizeof value, true, true);                                                     \
    return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST,       \
                                       __ATOMIC_SEQ_CST);                                  \
  }

#define WARPLAB_ATOMICS(bits)                                                              \
  WARPLAB_EXPORT std::uint##bits##_t __tsan_atomic##bits##_load(std::uint##bits##_t* at) { \
    see(at, sizeof *at, false, true);                                                      \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                          \
  }                                                                                        \
  WARPLAB_UPDATE(bits, store, __atomic_exchange_n)                                         \
  WARPLAB_UPDATE(bits, exchange, __atomic_exchange_n)                                      \
  WARPLAB_UPDATE(bits, fetch_add, __atomic_fetch_add)                                      \
  WARPLAB_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                      \
  WARPLAB_UPDATE(bits, fetch_and, __atomic_fetch_and)                                      \
  WARPLAB_UPDATE(bits, fetch_or, __atomic_fetch_or)                                        \
  WARPLAB_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                      \
  WARPLAB_UPDATE(bits, fetch_nand, __atomic_fetch_nand)                                    \
  WARPLAB_COMPARE(bits, weak)                                                              \
  WARPLAB_COMPARE(bits, strong)

WARPLAB_ATOMICS(8)
WARPLAB_ATOMICS(16)
WARPLAB_ATOMICS(32)
WARPLAB_ATOMICS(64)

WARPLAB_EXPORT void __tsan_atomic_thread_fence() {
  signalled = true;
  __sync_synchronize();
}

WARPLAB_EXPORT void __tsan_atomic_signal_fence() {}

// The C library is not instrumented, so the linker sends the program's calls of these here.

WARPLAB_EXPORT void* __wrap_memmove(void* to, const void* from, std::size_t bytes) {
  see(from, bytes, false);
  see(to, bytes, true);
  return std::memmove(to, from, bytes);
}

WARPLAB_EXPORT void* __wrap_memcpy(void* to, const void* from, std::size_t bytes) {
  return __wrap_memmove(to, from, bytes);
}

WARPLAB_EXPORT void* __wrap_memset(void* to, int value, std::size_t bytes) {
  see(to, bytes, true);
  return std::memset(to, value, bytes);
}

WARPLAB_EXPORT int __wrap_memcmp(const void* left, const void* right, std::size_t bytes) {
  see(left, bytes, false);
  see(right, bytes, false);
  return std::memcmp(left, right, bytes);
}

WARPLAB_EXPORT std::size_t __wrap_fread(void* to, std::size_t size, std::size_t count, FILE* file) {
  const std::size_t done = std::fread(to, size, count, file);
  see(to, size * done, true);
  return done;
}

WARPLAB_EXPORT std::size_t __wrap_fwrite(const void* from, std::size_t size, std::size_t count,
                                         FILE* file) {
  see(from, size * count, false);
  return std::fwrite(from, size, count, file);
}

WARPLAB_EXPORT ssize_t __wrap_read(int file, void* to, std::size_t bytes) {
  const ssize_t done = read(file, to, bytes);
  see(to, std::max<ssize_t>(done, 0), true);
  return done;
}

WARPLAB_EXPORT ssize_t __wrap_write(int file, const void* from, std::size_t bytes) {
  signalled = true;
  see(from, bytes, false);
  return write(file, from, bytes);
}

#define WARPLAB_SIGNAL(name, Object)                 \
  WARPLAB_EXPORT int __wrap_##name(Object* object) { \
    signalled = true;                                \
    return name(object);                             \
  }

WARPLAB_SIGNAL(pthread_mutex_unlock, pthread_mutex_t)
WARPLAB_SIGNAL(pthread_rwlock_unlock, pthread_rwlock_t)
WARPLAB_SIGNAL(pthread_spin_unlock, pthread_spinlock_t)
WARPLAB_SIGNAL(sem_post, sem_t)

// NOLINTEND(bugprone-macro-parentheses)

}  // namespace warplab::runtime
