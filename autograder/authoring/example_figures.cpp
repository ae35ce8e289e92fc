#include "authoring/example_figures.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "course/building.hpp"
#include "course/course.hpp"
#include "course/gpus.hpp"
#include "course/stored.hpp"
#include "explain/explain.hpp"
#include "model/file.hpp"
#include "model/json.hpp"
#include "model/text.hpp"
#include "process/compiler.hpp"
#include "process/toolchain.hpp"
#include "reading/snippet.hpp"

namespace warplab {

// NOLINTBEGIN(misc-use-internal-linkage): nlohmann finds these by their argument's namespace.
WARPLAB_DEFINE_JSON(ExampleProfile, kernels, requests, notes)

void to_json(Json& json, const KeptFigures& value) {
  json = {{"made_from", value.made_from}, {"lines", value.lines}, {"profile", value.profile}};
}

void from_json(const Json& json, KeptFigures& value) {
  value = {json.at("made_from"), json.at("lines"),
           json.value("profile", std::optional<ExampleProfile>())};
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

/// Changes when a source that the example may include does, or nvcc, or the simulator.
std::string origin_of_figures(const std::filesystem::path& example) {
  std::set<std::string> parts;
  for (const auto& folder : {example.parent_path(), example.parent_path().parent_path()}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().extension() == ".cu" || is_header(entry))
        parts.insert(fmt::format("{} {}", entry.path().filename().string(), fingerprint(entry)));
    }
  }
  const std::filesystem::path simulator = library_folder() / "libwarplab_runtime.so";
  std::string origin =
      fmt::format("nvcc {}, simulator {} {}", toolchain().version, file_size(simulator),
                  last_write_time(simulator).time_since_epoch().count());
  for (const std::string& part : parts) origin += ", " + part;
  return origin;
}

std::vector<LineCost> lines_in_example(const std::filesystem::path& file, const Explanation& run) {
  std::vector<LineCost> lines = whole_lines(run.lines);
  std::erase_if(lines, [&](const LineCost& line) {
    std::error_code missing;
    return !std::filesystem::equivalent(line.where.file, file, missing);
  });
  std::ranges::stable_sort(lines, {}, [](const LineCost& line) { return line.where.line; });
  return lines;
}

bool text_needs_profile(const std::filesystem::path& example) {
  const std::filesystem::path text = example.parent_path() / "lesson.md";
  return exists(text) &&
         std::ranges::any_of(parse_lesson_text(read_file(text)).pictures,
                             [](const PictureDirective& picture) { return !picture.file.empty(); });
}

bool ran_well(const Explanation& run) {
  return run.exit_code == 0 && !any_failure(run.findings);
}

std::filesystem::path store_of(const std::filesystem::path& root,
                               const std::filesystem::path& example) {
  return state_folder(root) / "figures" / (example.parent_path().filename().string() + ".json");
}

/// Nothing if there is no such file or it is damaged: the example can always run again.
std::optional<KeptFigures> read_kept_figures(const std::filesystem::path& file) {
  try {
    return read_stored<KeptFigures>(file, figures_format);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void keep_figures(const std::filesystem::path& file, const KeptFigures& figures) {
  std::error_code read_only;
  std::filesystem::create_directories(file.parent_path(), read_only);
  try {
    write_stored(file, figures_format, figures);
  } catch (const Error&) {
    return;  // A read-only course only takes longer.
  }
}

}  // namespace

ExampleRun run_example(const std::filesystem::path& file, bool profiled) {
  profiled = profiled || text_needs_profile(file);
  if (profiled) optimise_simulator();
  ExampleRun run{origin_of_figures(file), {}};
  ExplainOptions options{.build = {{file}}};
  const std::filesystem::path folder = file.parent_path();
  const std::filesystem::path root = folder.parent_path().parent_path();
  if (exists(folder / "lesson.toml"))
    options.build.architecture = read_lesson(root, folder.filename()).architecture_for();
  if (profiled) {
    options.gpu = target_machine(root, "");
    options.on_requests = [&](const RequestRecord& record) { run.requests = record; };
    run.requests.emplace();
  }
  run.explanation = explain(options);
  return run;
}

void ExampleFigures::use(const std::filesystem::path& example, const ExampleRun& run) {
  const std::filesystem::path file = root_ / example;
  const Explanation& shown = run.explanation;
  KeptFigures kept{run.made_from, lines_in_example(file, shown), std::nullopt};
  if (run.requests) kept.profile = {shown.kernels, *run.requests, shown.notes};
  figures_[file] = kept;
  // What stood in the way of a profile, such as a missing tool, may be mended.
  if (shown.kernels.empty()) kept.profile.reset();
  if (ran_well(shown)) keep_figures(store_of(root_, file), kept);
}

const KeptFigures& ExampleFigures::figures_of(const std::filesystem::path& file, bool profiled) {
  const auto will_do = [&](const KeptFigures& figures) { return figures.profile || !profiled; };
  if (figures_.contains(file) && will_do(figures_.at(file))) return figures_.at(file);
  if (!exists(file)) throw Error("there is no {}", file.lexically_relative(root_).string());
  const auto kept = read_kept_figures(store_of(root_, file));
  if (kept && will_do(*kept) && kept->made_from == origin_of_figures(file))
    return figures_[file] = *kept;

  const ExampleRun run = run_example(file, profiled);
  if (!ran_well(run.explanation)) {
    throw Error("{0} does not run as it should. To see why: ./warplab explain {0}",
                file.lexically_relative(root_).string());
  }
  use(file, run);
  return figures_.at(file);
}

const ExampleProfile& ExampleFigures::profile(const std::filesystem::path& example) {
  return figures_of(root_ / example, true).profile.value();
}

std::vector<LineCost> ExampleFigures::lines_named(const std::filesystem::path& example,
                                                  const FigureName& name) {
  const Snippet snippet = read_snippet(root_ / example, name.snippet);
  std::vector<LineCost> lines = figures_of(root_ / example, false).lines;
  std::erase_if(lines, [&](const LineCost& line) {
    return line.space != name.space || line.operation != name.operation ||
           line.where.line < snippet.first_line || line.where.line > snippet.last_line;
  });
  if (std::ssize(lines) < std::max(name.nth, 1)) {
    throw Error(
        "snippet '{}' has {} with a {} {}", name.snippet,
        lines.empty() ? "no line" : "only " + counted(static_cast<double>(lines.size()), "line"),
        warplab::name(name.space), warplab::name(name.operation));
  }
  return name.nth == 0 ? lines : std::vector{lines[name.nth - 1]};
}

double ExampleFigures::figure(const std::filesystem::path& example, const FigureName& name) {
  const Traffic traffic = total(lines_named(example, name), name.space, name.operation);
  const auto cost = static_cast<double>(traffic.cost);
  const auto requests = static_cast<double>(traffic.requests);
  if (name.measure == Measure::each) return std::round(cost / requests * 10) / 10;
  return name.measure == Measure::total ? cost : requests;
}

Example ExampleFigures::costliest_request(const std::filesystem::path& example,
                                          const FigureName& name) {
  const std::vector<LineCost> lines = lines_named(example, name);
  return std::ranges::max_element(lines, {}, [](const LineCost& line) { return line.worst.cost; })
      ->worst;
}

}  // namespace warplab
