#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "course/lesson.hpp"

/// A library such as cuBLAS needs the real runtime, which no plan can stand in for. So an answer
/// that calls one is loaded into the suite's own process. That is only for the course's own files.
namespace warplab {

/// Links a file to the lesson's libraries, as the shared object `goal`. Throws a Halt if it fails.
void build_native_answer(const Lesson& lesson, const std::filesystem::path& file,
                         Architecture architecture, const std::filesystem::path& goal);

/// Calls the answer's function with these words for arguments. Its work goes to the default stream.
using NativeAnswer = void (*)(const std::uint64_t* words);

/// It stays loaded for good. Throws an Error if a library is missing.
NativeAnswer load_native_answer(const std::filesystem::path& shared_object);

}  // namespace warplab
