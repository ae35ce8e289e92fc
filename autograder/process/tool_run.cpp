#include "process/tool_run.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cstring>
#include <regex>
#include <thread>

#include "model/error.hpp"
#include "model/file.hpp"
#include "model/finding.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t longest_tool_line = 600;
constexpr const char* lacks_memory = "ran out of memory";
constexpr const char* lacks_disk = "ran out of disk space";
constexpr const char* passes_file_size = "was stopped by a limit on the size of files";

struct Symptom {
  const char* fault;
  std::regex words;
};

std::vector<Symptom> known_symptoms() {
  const auto any_of = [](const char* words) { return std::regex(words, std::regex::icase); };
  return {{lacks_memory, any_of("out of memory|memory exhausted|cannot allocate|bad_alloc|"
                                "allocation fail|failed to map segment")},
          {lacks_disk, any_of("no space left|disk quota|disk full")},
          {passes_file_size, any_of("file size limit|file too large")},
          {"ran out of processes or open files", any_of("temporarily unavailable|too many open")},
          {"could not read or write the disk",
           any_of("input/output error|stale file handle|read-only file system|error (while )?"
                  "writing|when writing|can't write|cannot open generated")},
          {"was killed, perhaps for want of memory",
           any_of(R"(\bkilled\b|signal (1|2|9|15)\b|^terminated|(terminated|hangup) signal)")},
          {"crashed", any_of("due to signal|with signal|signal terminated|segmentation fault|"
                             "internal (compiler )?error")}};
}

/// Such a line may quote the source, which can say anything.
bool blames_source(const std::string& line) {
  static const std::regex error(
      R"((\(\d+\)|:\d+|line \d+)[:;] error\b|:\d+: fatal error: .*: No such file|)"
      "undefined reference|multiple definition",
      std::regex::icase);
  return std::regex_search(line, error);
}

bool holds_file_of(const std::filesystem::path& folder, std::uint64_t bytes) {
  std::error_code gone;
  return std::ranges::any_of(std::filesystem::directory_iterator(folder, gone),
                             [&](const auto& file) {
                               return file.is_regular_file(gone) && file.file_size(gone) >= bytes;
                             });
}

/// A table that grows by doubling fails when it has half of the limit.
bool reached_memory_limit(const Command& command, const Usage& usage) {
  rlimit inherited{};
  getrlimit(RLIMIT_AS, &inherited);
  return command.memory_bytes != 0 && inherited.rlim_max >= command.memory_bytes &&
         usage.memory_bytes >= command.memory_bytes / 2;
}

/// On a full disk, one of nvcc's programs crashes without a word, and others may cut a file short.
bool has_room(const std::filesystem::path& folder) {
  constexpr std::size_t probe_bytes = 1 << 20;
  try {
    write_file(folder / "room", std::string(probe_bytes, 'x'));
    std::filesystem::remove(folder / "room");
    return true;
  } catch (const Error&) {
    return false;
  }
}

Halt past_limit(std::string message) {
  return Halt({.kind = Kind::limit, .message = std::move(message)});
}

}  // namespace

std::optional<std::string> machine_fault_in(const std::string& output) {
  static const std::vector<Symptom> symptoms = known_symptoms();
  for (std::string line : split(output, '\n')) {
    line.resize(std::min(line.size(), longest_tool_line));
    if (blames_source(line)) break;
    // These quote the source too.
    if (line.starts_with(' ') || line.find(": note: ") != std::string::npos) continue;
    for (const Symptom& symptom : symptoms) {
      if (std::regex_search(line, symptom.words)) return symptom.fault;
    }
  }
  return std::nullopt;
}

std::optional<std::string> machine_fault(const Command& command, std::chrono::seconds patience,
                                         const Outcome& outcome) {
  const Exit& exit = outcome.exit;
  if (exit.succeeded()) return std::nullopt;
  if (exit.filled_folder ||
      (command.file_bytes != 0 && holds_file_of(command.directory, command.file_bytes)))
    throw past_limit("the compiler's output is too large");
  if (exit.timed_out) {
    if (2 * exit.usage.processor_seconds < static_cast<double>(patience.count()))
      return "ran out of time while it mostly waited, as on a machine that is too busy";
    throw Halt({.kind = Kind::timeout,
                .message = fmt::format("compiling takes over {} seconds", patience.count())});
  }
  std::optional<std::string> fault = machine_fault_in(outcome.output);
  if (fault == lacks_memory && reached_memory_limit(command, exit.usage)) {
    throw past_limit(
        fmt::format("compiling needs over {} MiB of memory", grouped(command.memory_bytes >> 20)));
  }
  if (fault == passes_file_size) return fault;
  if (!has_room(command.directory)) return lacks_disk;
  if (fault) return fault;
  if (exit.signal != 0) return fmt::format("was ended by a signal ({})", strsignal(exit.signal));
  static const std::regex reason("error|fatal|undefined reference|multiple definition",
                                 std::regex::icase);
  if (std::regex_search(outcome.output, reason)) return std::nullopt;
  return fmt::format("ended with status {}, and named no error", exit.code);
}

Outcome run_tool(Command command, std::chrono::seconds patience) {
  command.measured = true;
  Outcome outcome = run(command, patience);
  if (!machine_fault(command, patience, outcome)) return outcome;
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  outcome = run(command, patience);
  const std::optional<std::string> fault = machine_fault(command, patience, outcome);
  if (!fault) return outcome;
  const std::string said =
      split(trimmed(outcome.output), '\n').front().substr(0, longest_tool_line);
  throw Error("there is no verdict, since the compiler {}, twice{}{}", *fault,
              said.empty() ? "" : ". It said: ", said);
}

}  // namespace warplab
