#pragma once

#include <fmt/core.h>

#include <exception>
#include <string_view>

#include "report/terminal.hpp"

namespace warplab::cli {

/// For work that no verdict depends on, so that its failure is only a warning.
template <typename Work>
void try_to(std::string_view aim, Work work) {
  try {
    work();
  } catch (const std::exception& error) {
    fmt::print(stderr, "warplab: could not {}: {}\n", aim, printable(error.what()));
  }
}

}  // namespace warplab::cli
