#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

namespace warplab {

/// Why a lesson's test is run. The test states the task once, and each purpose uses it in its way.
enum class Purpose : std::uint8_t { correct, safe, correct_on_gpu, efficient, bandwidth };

struct Case {
  Purpose purpose = Purpose::correct;
  std::vector<std::uint64_t> size;
  bool timed = false;  ///< This is the timed size, of which the simulator runs only a few blocks.

  /// If set, `size` is twice this one, to see whether the work grows with the size.
  std::vector<std::uint64_t> double_of{};
};

/// From the lesson's manifest.
std::vector<Case> cases_for(Purpose purpose);

/// "512x21x26", as the last part of a test's name.
std::string case_name(const Case& which);

std::ostream& operator<<(std::ostream& stream, const Case& which);

}  // namespace warplab
