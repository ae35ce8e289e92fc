#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/cost.hpp"
#include "model/wrong_map.hpp"

namespace warplab {

enum class Kind : std::uint8_t {
  // Faults.
  race,
  barrier,
  uninitialized,
  out_of_bounds,
  misaligned,
  launch,
  // Costs.
  bank_conflict,
  uncoalesced,
  local_memory,
  constant_scatter,
  narrow_access,
  few_bytes_in_flight,
  technique,
  // Others.
  compile_error,
  wrong_output,
  forbidden_call,
  crash,
  timeout,
  limit,
  too_slow,
  unsupported,
};

std::string_view name(Kind kind);

/// The inverse of name(). Throws an Error for any other text.
Kind kind_named(std::string_view text);

constexpr bool is_fault(Kind kind) {
  return kind <= Kind::launch;
}

/// Return addresses in the host program, innermost first.
using CallStack = std::vector<Address>;

/// Stands in a message for the line of a call, until it is looked up: "@4198400,4198912@".
std::string line_placeholder(const CallStack& stack);

/// What messages call the memory that this call has allocated.
inline std::string allocation_name(const CallStack& stack) {
  return "the array allocated on line " + line_placeholder(stack);
}

/// One thing that is wrong, or could be better, and where.
struct Finding {
  Kind kind = Kind::unsupported;
  SourceLine where{};
  std::string message{};     ///< What happened, with one concrete warp or pair of threads.
  std::string suggestion{};  ///< What to try.
  SourceLine other{};        ///< The second line of a race, for example.
  std::string detail{};      ///< Text to show as it is, such as the compiler's.
  std::optional<Example> example{};
  std::uint64_t count = 1;  ///< How often it happened.
  bool advice = false;      ///< Advice fails nothing.
  CallStack stack{};        ///< Stands in for `where` until it has been looked up.
  CallStack other_stack{};  ///< Likewise for `other`.
  double gain = 0;          ///< Of advice on speed: the part of the time that it would save.
  int signal = 0;           ///< For a crash of the host code, what ended it.
  /// The size that shows it when it is run alone, as `check --size` does. Empty if there is none.
  std::vector<std::uint64_t> size{};
  std::optional<WrongMap> map{};
  bool within_warp = false;  ///< A race of two lanes. One of two warps at its place says more.
};

/// Appends `finding`, or adds its count to an earlier one of the same kind and place.
void add_finding(std::vector<Finding>& findings, Finding finding);

/// Whether any finding is more than advice.
bool any_failure(const std::vector<Finding>& findings);

/// The user's code cannot go on, for the reason in the finding.
class Halt : public std::exception {
 public:
  explicit Halt(Finding reason) : finding(std::move(reason)) {}
  [[nodiscard]] const char* what() const noexcept override { return finding.message.c_str(); }

  Finding finding;
};

/// For an answer that calls `exit` or the like.
Finding host_exit(CallStack stack);

}  // namespace warplab
