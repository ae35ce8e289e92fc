#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "explain/launch/code_text.hpp"
#include "model/cost.hpp"

namespace warplab {

/// A kernel, or a host function that launches one.
struct Launchable {
  std::string name;  ///< With its namespaces.
  SourceLine where;
  bool is_kernel = false;
  bool has_dynamic_shared = false;
  std::vector<Declared> template_parameters{};
  std::vector<Declared> parameters{};

  /// "scale(const float* in, int n)".
  [[nodiscard]] std::string signature() const;

  /// Flags for `explain` that run it, quoted for a shell, on buffers and sizes that are guessed.
  [[nodiscard]] std::vector<std::string> example_flags() const;
};

/// Those that the files define, in order. They are read off the text, since a template that
/// nothing uses leaves no trace in the PTX. So it misses what a macro defines, and serves only
/// for messages.
std::vector<Launchable> launchables_in(const std::vector<std::filesystem::path>& files);

}  // namespace warplab
