#include "runtime/host_buffers.hpp"

#include <elf.h>
#include <unwind.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "model/file.hpp"
#include "model/text.hpp"
#include "runtime/entry.hpp"

// The C library's own allocator, behind the functions that we put in front of it.
extern "C" {
void* __libc_malloc(std::size_t bytes);
void* __libc_calloc(std::size_t count, std::size_t bytes);
void* __libc_realloc(void* block, std::size_t bytes);
void* __libc_memalign(std::size_t alignment, std::size_t bytes);
void __libc_free(void* block);
}

namespace warplab::runtime {
namespace {

std::mutex blocks_lock;
std::map<Address, std::uint64_t>* heap_blocks = nullptr;  // Outlives the program's destructors.

/// The simulator's own blocks are left out, and so are those of the map itself.
template <typename Change>
void change_blocks(Change change) {
  if (heap_blocks == nullptr || in_runtime) return;
  const Inside inside(true);
  const std::lock_guard lock(blocks_lock);
  change(*heap_blocks);
}

void* remember(void* block, std::size_t bytes) {
  if (block == nullptr) return nullptr;
  change_blocks([start = address_of(block), bytes](auto& blocks) {
    // Any block that began here was freed inside the runtime.
    blocks.erase(blocks.lower_bound(start), blocks.upper_bound(start + bytes));
    blocks[start] = bytes;
  });
  return block;
}

void forget(void* block) {
  if (block != nullptr) change_blocks([&](auto& blocks) { blocks.erase(address_of(block)); });
}

std::optional<HostBuffer> heap_block_at(Address address) {
  const std::lock_guard lock(blocks_lock);
  const auto next = heap_blocks->upper_bound(address);
  if (next == heap_blocks->begin()) return std::nullopt;
  const Extent block{std::prev(next)->first, std::prev(next)->second};
  if (!block.holds(address, 0)) return std::nullopt;
  return HostBuffer{block, "an array on the host's heap"};
}

/// The program is not position-independent, so its symbols' values are their addresses.
std::map<Address, HostBuffer> read_static_variables() {
  const std::string file = read_file("/proc/self/exe");
  const auto at = [&]<typename T>(T& value, std::uint64_t offset) {
    std::memcpy(&value, &file[offset], sizeof value);
  };
  Elf64_Ehdr header;
  at(header, 0);
  std::map<Address, HostBuffer> variables;
  for (std::uint64_t index = 0; index < header.e_shnum; ++index) {
    Elf64_Shdr table;
    at(table, header.e_shoff + index * sizeof table);
    if (table.sh_type != SHT_SYMTAB) continue;
    Elf64_Shdr names;
    at(names, header.e_shoff + table.sh_link * sizeof names);
    for (std::uint64_t offset = 0; offset < table.sh_size; offset += sizeof(Elf64_Sym)) {
      Elf64_Sym symbol;
      at(symbol, table.sh_offset + offset);
      if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT) continue;
      HostBuffer& variable = variables[symbol.st_value];
      if (symbol.st_size > variable.extent.bytes)
        variable = {{symbol.st_value, symbol.st_size}, &file[names.sh_offset + symbol.st_name]};
    }
  }
  return variables;
}

std::optional<HostBuffer> static_variable_at(Address address) {
  static const auto& variables = *new auto(read_static_variables());
  const auto next = variables.upper_bound(address);
  if (next == variables.begin()) return std::nullopt;
  const auto& [extent, symbol] = std::prev(next)->second;
  if (!extent.holds(address, 1)) return std::nullopt;
  return HostBuffer{extent, "the host's `" + plain_name(symbol) + "`"};
}

std::optional<HostBuffer> stack_frame_at(Address address) {
  struct Search {
    Address address;
    Address bottom = ~Address{0};
    Address top = 0;
  } search{address};
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* state) {
        Search& sought = *static_cast<Search*>(state);
        const Address boundary = _Unwind_GetCFA(context);
        (boundary <= sought.address ? sought.bottom : sought.top) = boundary;
        return sought.top == 0 ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &search);
  if (search.bottom > address || search.top == 0) return std::nullopt;
#ifdef __x86_64__
  search.top -= sizeof(Address);  // The return address.
#endif
  return HostBuffer{{address, search.top - address}, "the rest of a stack frame on the host"};
}

}  // namespace

void track_host_buffers() {
  if (heap_blocks == nullptr) heap_blocks = new std::map<Address, std::uint64_t>;
}

std::optional<HostBuffer> host_buffer_at(Address address) {
  if (heap_blocks == nullptr) return std::nullopt;
  // The stack comes first, since a thread's may lie in a block or a variable.
  for (const auto find : {stack_frame_at, heap_block_at, static_variable_at}) {
    if (std::optional<HostBuffer> found = find(address)) return found;
  }
  return std::nullopt;
}

}  // namespace warplab::runtime

// The program links to us before the C library, so these serve it and all of its libraries.

using warplab::runtime::forget;
using warplab::runtime::remember;

WARPLAB_EXPORT void* malloc(std::size_t bytes) noexcept {
  return remember(__libc_malloc(bytes), bytes);
}

WARPLAB_EXPORT void* calloc(std::size_t count, std::size_t bytes) noexcept {
  return remember(__libc_calloc(count, bytes), count * bytes);
}

WARPLAB_EXPORT void* realloc(void* block, std::size_t bytes) noexcept {
  forget(block);
  return remember(__libc_realloc(block, bytes), bytes);
}

WARPLAB_EXPORT void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  return remember(__libc_memalign(alignment, bytes), bytes);
}

WARPLAB_EXPORT void* memalign(std::size_t alignment, std::size_t bytes) noexcept {
  return aligned_alloc(alignment, bytes);
}

WARPLAB_EXPORT int posix_memalign(void** block, std::size_t alignment, std::size_t bytes) noexcept {
  if (!std::has_single_bit(alignment) || alignment < sizeof(void*)) return EINVAL;
  void* const made = aligned_alloc(alignment, bytes);
  if (made == nullptr) return ENOMEM;
  *block = made;
  return 0;
}

WARPLAB_EXPORT void free(void* block) noexcept {
  forget(block);
  __libc_free(block);
}
