#include "classroom/verdicts/record.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <vector>

#include "classroom/formats/digest.hpp"
#include "course/gpus.hpp"
#include "course/stored.hpp"
#include "course/threshold.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/child.hpp"
#include "process/compiler.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

/// `known` folders may have spaces in them. Any other path is taken to end at a space, and is
/// told from a division by its first folder, which must exist.
std::string without_folders(std::string text, const std::vector<std::string>& known) {
  for (const std::string& folder : known) {
    for (std::size_t at = 0; (at = text.find(folder, at)) != std::string::npos;)
      text.erase(at, folder.size());
  }
  constexpr std::string_view around_a_path = " \t\n\"'`()<>:=,";
  for (std::size_t at = 0; (at = text.find('/', at)) != std::string::npos; ++at) {
    const bool starts = (at == 0 || around_a_path.find(text[at - 1]) != std::string::npos) &&
                        std::isalpha(static_cast<unsigned char>(text[at + 1])) != 0;
    if (!starts) continue;
    const std::size_t last = text.rfind('/', text.find_first_of(around_a_path, at));
    std::error_code missing;
    if (last != at &&
        std::filesystem::is_directory(text.substr(at, text.find('/', at + 1) - at), missing))
      text.erase(at, last + 1 - at);
  }
  return text;
}

void drop_folders(Json& json, const std::vector<std::string>& known) {
  if (json.is_string()) json = without_folders(json, known);
  if (!json.is_structured()) return;
  for (Json& part : json) drop_folders(part, known);
}

std::string sorted_list(const std::vector<std::string>& names) {
  return fmt::format("{}", fmt::join(std::set(names.begin(), names.end()), ","));
}

bool is_correct_and_safe(const LessonResult& result) {
  return result[Check::correct].status == Status::pass &&
         result[Check::safe].status == Status::pass;
}

}  // namespace

WARPLAB_DEFINE_JSON(Tools, warplab, nvcc, cxx)

void to_json(Json& json, const Record& record) {
  json = {{"rules", record.rules},
          {"toolchain", record.tools},
          {"sandbox", record.sandbox},
          {"failure", record.failure},
          {"result", record.result ? Json(*record.result) : Json()}};
  if (record.timed_with) json["timed_with"] = *record.timed_with;
  if (!record.forecast_by.empty()) json["forecast_by"] = record.forecast_by;
}

void from_json(const Json& json, Record& record) {
  record = {json.at("rules"), json.at("toolchain"), json.at("sandbox"), {}, json.at("failure")};
  if (!json.at("result").is_null()) record.result = json["result"].get<LessonResult>();
  if (json.contains("timed_with")) record.timed_with = json["timed_with"].get<Tools>();
  record.forecast_by = json.value("forecast_by", "");
}

Tools own_tools() {
  const Outcome cxx =
      run({{toolchain().cxx, "-dumpfullversion", "-dumpversion"}}, std::chrono::seconds(60));
  return {WARPLAB_VERSION, toolchain().version, std::string(trimmed(cxx.output))};
}

Rules rules_of(const Lesson& lesson, const CheckOptions& options) {
  Rules rules{{"require", sorted_list(options.required)},
              {"forbid", sorted_list(options.forbidden)},
              {"architecture", lesson.architecture_for(options.architecture).name()},
              {"manifest", sha256(lesson.judged_by)}};
  if (!options.hidden_sizes.empty()) {
    rules["hidden_sizes"] =
        dump(std::set(options.hidden_sizes.begin(), options.hidden_sizes.end()));
  }
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(lesson.folder())) {
    const bool defines =
        is_header(file) || file.extension() == ".cpp" || file.extension() == ".toml";
    if (defines && std::filesystem::is_regular_file(file))
      rules[file.filename()] = sha256(read_file(file));
  }
  return rules;
}

std::string forecast_digest(const Lesson& lesson, const CheckOptions& options) {
  const Machine machine = target_machine(lesson.root, options.gpu_model);
  return machine.speeds && threshold_for(lesson, options, machine.name).is_known
             ? sha256(dump(machine))
             : "";
}

bool same_rules(const Rules& one, const Rules& other) {
  const auto agree = [&](const std::string& key) {
    return one.contains(key) && other.contains(key) && one.at(key) == other.at(key);
  };
  if (one.contains("hidden_sizes") != other.contains("hidden_sizes")) return false;
  const bool same_manifest = agree("manifest") || agree("lesson.toml");
  return std::ranges::all_of(one, [&](const auto& rule) {
    const std::string& key = rule.first;
    return !other.contains(key) || agree(key) ||
           (same_manifest && (key == "manifest" || key == "lesson.toml"));
  });
}

Record in_place_of(Record earlier, Record fresh) {
  if (!earlier.result || !same_rules(earlier.rules, fresh.rules)) return fresh;
  if (!fresh.result) {
    earlier.failure = fresh.failure;
    return earlier;
  }
  const LessonResult& timed = *earlier.result;
  LessonResult& now = *fresh.result;
  if (!timed.gpu || now.gpu || !is_correct_and_safe(now)) return fresh;
  if (is_correct_and_safe(timed)) {
    now.gpu = timed.gpu;
    now.bandwidth = timed.bandwidth;
    now[Check::bandwidth] = timed[Check::bandwidth];
  } else {
    now = timed;  // It may be the GPU that showed the fault.
  }
  fresh.timed_with = earlier.timed_with.value_or(earlier.tools);
  return fresh;
}

std::optional<Record> read_record(const std::filesystem::path& file) {
  try {
    return read_stored<Record>(file, record_format);
  } catch (const OtherFormat&) {
    throw;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void write_record(const std::filesystem::path& file, const Record& record) {
  std::filesystem::create_directories(file.parent_path());
  write_stored(file, record_format, record);
}

LessonResult without_paths(const LessonResult& result, const Lesson& lesson) {
  std::vector<std::string> known;
  for (const std::filesystem::path& folder :
       {std::filesystem::path(result.file).parent_path(), lesson.folder(), library_folder()}) {
    if (folder.has_relative_path()) known.push_back(folder / "");
  }
  Json json = result;
  drop_folders(json, known);
  return json;
}

LessonResult within_own_file(LessonResult result) {
  const auto foreign = [&](const SourceLine& place) { return place.file != result.file; };
  std::erase_if(result.lines, [&](const LineCost& cost) { return foreign(cost.where); });
  for (Finding* finding : all_findings(result)) {
    if (foreign(finding->where) && finding->where.line != 0)
      finding->message += fmt::format(" (line {} of {})", finding->where.line, finding->where.file);
    if (foreign(finding->where)) finding->where = {result.file};
    if (foreign(finding->other)) finding->other = {};
  }
  for (SourceLine* place : forecast_places(result)) {
    if (foreign(*place)) *place = {result.file};
  }
  return result;
}

}  // namespace warplab
