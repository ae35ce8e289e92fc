#pragma once

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "classroom/formats/archive.hpp"
#include "support/answer.hpp"

/// A class for lesson 2, as Canvas would give it, in which no two files are the same.
namespace warplab {

enum class Handed : std::uint8_t {
  plainly,
  renamed,
  twice,
  in_nested_zips,
  in_corrupt_zip,
  in_huge_zip,
  not_at_all
};

struct StudentKind {
  std::string name;
  double points = 0;  ///< Of the 7 that need no GPU.
  Edits edits{};
  Handed handed = Handed::plainly;
};

inline const std::vector<StudentKind> working_kinds{
    {"right", 7},
    {"wrong", 0, {{"1023 - k", "1022 + (k == 3) - k"}}, Handed::renamed},
    {"resubmitted", 7, {}, Handed::twice},
    {"uncoalesced",
     5,
     {{"row[k * 256 + threadIdx.x] = in[start + k * 256 + threadIdx.x]",
       "row[threadIdx.x % 32 * 32 + threadIdx.x / 32 * 4 + k] ="
       " in[start + threadIdx.x % 32 * 32 + threadIdx.x / 32 * 4 + k]"}},
     Handed::in_nested_zips},
    {"unsafe",
     3,
     {{"// kernel", "if (start + threadIdx.x == 0) *(volatile const int*)(in + rows * 1024);"}}}};

inline const std::vector<StudentKind> broken_kinds{
    {"endless host loop", 0, {{"// before", "for (volatile int on = 1; on;) {}"}}},
    {"endless kernel", 0, {{"// kernel", "while (*(volatile const int*)in != 1 || rows > 0) {}"}}},
    {"crash", 0, {{"// before", "*(volatile int*)nullptr = 1;"}}},
    {"huge output", 0, {{"// before", R"(for (;;) puts("again and again");)"}}},
    {"no program", 0, {{"// globals", "#error =1+1 <script>alert(1)</script>"}}},
    {"corrupt archive", 0, {}, Handed::in_corrupt_zip},
    {"huge archive", 0, {}, Handed::in_huge_zip},
    {"missing file", 0, {}, Handed::not_at_all}};

/// Answers that pass at up to `checked` rows, and cheat or fault at the `timed` ones. Each is
/// followed by a right one. Their points are of all 10.
inline std::vector<StudentKind> kinds_that_only_a_gpu_tells_apart(int checked, int timed) {
  const StudentKind right{"right", 10};
  // The simulator calls once at each large size, so only timing makes so many calls.
  const std::string once_timed =
      fmt::format("static int calls = 0; if (rows > {} && ++calls > 8) ", checked);
  return {{"skips once timed", 0, {{"// before", once_timed + "return;"}}},  right,
          {"faults", 0, {{"// before", once_timed + "out += rows << 30;"}}}, right,
          {"reuses its output", 0, reusing_output(timed, checked)},          right};
}

/// One in five is broken.
inline std::vector<StudentKind> class_of(std::size_t students) {
  std::vector<StudentKind> kinds;
  kinds.reserve(students);
  for (std::size_t at = 0; at < students; ++at) {
    kinds.push_back(at % 5 == 4 ? broken_kinds[at / 5 % broken_kinds.size()]
                                : working_kinds[(at - at / 5) % working_kinds.size()]);
  }
  return kinds;
}

inline std::string student_id(std::size_t index) {
  return std::to_string(1000 + index);
}

inline std::string student_source(const StudentKind& kind, std::size_t index) {
  Edits edits = kind.edits;
  edits.emplace_back("void mirror(", fmt::format("void mirror_{}(", index));
  edits.emplace_back("mirror<<<", fmt::format("mirror_{}<<<", index));
  return edited(edits);
}

inline std::string zipped(const std::string& name, const std::string& content) {
  const ScratchFolder folder;
  ZipWriter zip(folder / "one.zip");
  zip.add(name, content);
  zip.finish();
  return read_file(folder / "one.zip");
}

/// The name and content of each file that a student has uploaded, oldest first. A huge archive
/// unpacks to `huge_bytes`.
inline std::vector<std::pair<std::string, std::string>> uploads_of(const StudentKind& kind,
                                                                   std::size_t index,
                                                                   std::size_t huge_bytes) {
  const std::string name = "02-uchar4-shared-copy.cu";
  const std::string source = student_source(kind, index);
  switch (kind.handed) {
    case Handed::plainly: return {{name, source}};
    case Handed::renamed: return {{"My answer (final).CU", source}, {"report.pdf", "%PDF"}};
    case Handed::twice:
      return {{name, "#error an early try"}, {"02-uchar4-shared-copy-1.cu", source}};
    case Handed::in_nested_zips:
      return {{"lab.zip", zipped("lab/inner.zip", zipped("exercises/" + name, source))}};
    case Handed::in_corrupt_zip: return {{"lab.zip", zipped(name, source).substr(0, 100)}};
    case Handed::in_huge_zip:
      return {{"lab.zip", zipped(name, source + std::string(huge_bytes, ' '))}};
    default: return {{"report.pdf", "%PDF"}};
  }
}

inline void write_download(const std::filesystem::path& file, const std::vector<StudentKind>& kinds,
                           std::size_t huge_bytes = 5 << 20) {
  constexpr std::array surnames{"okaforada", "núñezjosé", "liwei"};
  ZipWriter zip(file);
  int attachment = 90000;
  for (std::size_t at = 0; at < kinds.size(); ++at) {
    for (const auto& [name, content] : uploads_of(kinds[at], at, huge_bytes)) {
      zip.add(fmt::format("{}_{}_{}_{}", surnames.at(at % surnames.size()), student_id(at),
                          ++attachment, name),
              content);
    }
  }
  zip.add("stray notes.txt", "no one's");
  zip.finish();
}

/// Each student's points in a results.json, by id.
inline std::map<std::string, double> points_in(const std::filesystem::path& results) {
  const Json document = Json::parse(read_file(results));
  std::map<std::string, double> points;
  for (const Json& student : document.at("students"))
    points[student.at("id")] = student.at("points");
  return points;
}

inline std::map<std::string, double> points_due(const std::vector<StudentKind>& kinds) {
  std::map<std::string, double> points;
  for (std::size_t at = 0; at < kinds.size(); ++at) points[student_id(at)] = kinds[at].points;
  return points;
}

/// How many verdicts `grade` has stored so far.
inline std::size_t records_in(const std::filesystem::path& out) {
  std::size_t records = 0;
  std::error_code missing;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(
           out / "grading-state/records/02-uchar4-shared-copy", missing))
    records += file.extension() == ".json" ? 1 : 0;
  return records;
}

}  // namespace warplab
