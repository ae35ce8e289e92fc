#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/finding.hpp"
#include "model/program.hpp"
#include "process/sandbox.hpp"

namespace warplab {

inline constexpr std::uintmax_t max_source_bytes = 4 << 20;

/// Code that makes one unit with all the CUDA sources, and so sees all that they declare.
struct GivenMain {
  std::string before;
  std::string after;  ///< It defines `__wrap_main`, which runs in place of any `main`.
};

struct Build {
  std::vector<std::filesystem::path> sources;
  std::vector<std::filesystem::path> include_folders{};
  std::vector<std::string> defines{};  ///< NAME or NAME=VALUE.
  Architecture architecture = course_architecture;
  std::filesystem::path caller{};  ///< For a submission: the object that takes the place of `main`.
  Sandbox sandbox = Sandbox::none;  ///< It shows the compiler only the sources, the headers in
                                    ///< `include_folders`,
  std::vector<std::filesystem::path> own_files{};  ///< and these.
  std::optional<GivenMain> given_main{};
  /// If ptxas can, it makes code for this GPU, as assembled_for() would, and need not run again.
  std::optional<Architecture> gpu{};
};

/// The Halt for a program that uses something which none of its files defines.
class UndefinedName : public Halt {
 public:
  UndefinedName(std::string missing, Finding reason)
      : Halt(std::move(reason)), name(std::move(missing)) {}

  std::string name;  ///< As the linker spells it, such as "copy(float*, int)".
};

/// Compiles with the real nvcc and ptxas, in `folder`, and links to the stand-in runtime.
/// Throws a Halt if the sources are at fault, and an Error if something else is.
Program compile(const Build& build, const std::filesystem::path& folder);

/// Throws Error if an empty program fails too. For when a program has failed without a word from
/// the runtime, which may be the machine's fault and must then not cost the student.
void require_programs_to_start(Sandbox sandbox);

/// Whether a build may read this file from one of its include folders.
bool is_header(const std::filesystem::path& file);

}  // namespace warplab
