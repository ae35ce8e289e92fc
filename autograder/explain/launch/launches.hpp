#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "process/compiler.hpp"

namespace warplab {

/// What the user has typed in place of a `main`.
struct Launches {
  std::vector<std::string> calls{};    ///< Such as "scale<<<4, 256>>>(in, out, 1000)".
  std::vector<std::string> buffers{};  ///< Such as "float in[1000] = i".
  std::vector<std::string> printed{};  ///< Such as "out" or "out:100".
};

/// One of those texts.
struct TypedArgument {
  std::string_view flag;  ///< "--launch", "--buffer" or "--print".
  std::string text;
  std::string file;  ///< What the tools take its code to be from.

  /// As on a command line.
  [[nodiscard]] std::string quoted() const;

  /// Throws an Error that quotes it.
  [[noreturn]] void refuse(std::string_view reason) const;
};

std::vector<TypedArgument> arguments_of(const Launches& launches);

/// A `main` that makes the buffers, makes each call and waits for it, and prints. Types, sizes,
/// values and calls go in as they are, for nvcc to read. Throws an Error for an argument that has
/// not even the right shape.
GivenMain main_for(const Launches& launches);

}  // namespace warplab
