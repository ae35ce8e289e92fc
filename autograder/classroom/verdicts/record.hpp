#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "grading/check.hpp"
#include "model/json.hpp"

namespace warplab {

inline constexpr int record_format = 1;

/// The versions of the programs behind a verdict.
struct Tools {
  std::string warplab;
  std::string nvcc;
  std::string cxx;

  bool operator==(const Tools&) const = default;
};
WARPLAB_DECLARE_JSON(Tools)

Tools own_tools();

/// What a verdict was judged by: a digest of each file that defines the lesson, and the techniques,
/// hidden sizes and architecture asked for. Points and thresholds are not among them.
using Rules = std::map<std::string, std::string>;

Rules rules_of(const Lesson& lesson, const CheckOptions& options);

/// A stored record may lack a rule, so only what both have is compared. A manifest's hints,
/// comments and the like may differ.
bool same_rules(const Rules& one, const Rules& other);

/// Changes with the GPU that forecasts are for, and with its speeds. Empty if it has none.
std::string forecast_digest(const Lesson& lesson, const CheckOptions& options);

/// What is stored about one file for one lesson. Students with the same file share it.
struct Record {
  Rules rules;
  Tools tools;
  std::string sandbox;
  std::optional<LessonResult> result;
  std::string failure;  ///< Why the last try gave no result. An earlier try's result is kept.
  std::optional<Tools> timed_with{};  ///< If the GPU's part of the result is from an earlier try.
  std::string forecast_by{};          ///< The forecast_digest() that it was checked with.
  std::string ptx{};  ///< Of a new try. It is stored in a file of its own, and not read back here.
};

/// What to store after a new try. One that failed keeps the earlier result. One with no GPU keeps
/// what a GPU has shown, unless the simulator now finds the answer wrong or unsafe.
Record in_place_of(Record earlier, Record fresh);

/// Nothing if the file is missing or damaged, since it can be made again. One of a newer format is
/// an Error.
std::optional<Record> read_record(const std::filesystem::path& file);
void write_record(const std::filesystem::path& file, const Record& record);

/// With each path of this machine cut down to its file's name.
LessonResult without_paths(const LessonResult& result, const Lesson& lesson);

/// With no line of any file but its own, except in words. A `#line` directive can name anything,
/// and what shows a line must not go and read it.
LessonResult within_own_file(LessonResult result);

}  // namespace warplab
