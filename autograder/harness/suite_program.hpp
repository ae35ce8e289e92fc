#pragma once

namespace warplab {

/// The `main` of each lesson's suite. It takes GoogleTest's flags and its own.
int run_suite_program(int count, char** words);

}  // namespace warplab
