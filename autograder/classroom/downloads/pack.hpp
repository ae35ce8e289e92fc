#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "course/lesson.hpp"

namespace warplab {

inline constexpr int pack_format = 1;

/// In a pack, beside exercises/. It lists each file with its SHA-256.
inline constexpr std::string_view pack_receipt_name = "warplab-receipt.json";

struct PackedFile {
  std::string name;  ///< "exercises/NN-name.cu", or a file that one includes.
  std::string sha256;
  bool untouched = false;  ///< It is still the stub.
};

struct Pack {
  std::vector<PackedFile> files;
  std::vector<std::string> missing;   ///< Exercises that are not there.
  std::vector<std::string> troubles;  ///< Why an answer would get no points, however right it is.
};

/// Zips the lessons' exercises and their own files. Throws an Error, and writes nothing, if there
/// are none, or if `zip` exists and is anything but an unchanged earlier pack.
Pack pack_answers(const std::vector<Lesson>& lessons, const std::filesystem::path& zip);

}  // namespace warplab
