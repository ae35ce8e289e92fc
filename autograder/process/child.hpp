#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplab {

using Deadline = std::chrono::steady_clock::time_point;

inline Deadline after(std::chrono::milliseconds wait) {
  return std::chrono::steady_clock::now() + wait;
}

/// A program to run. No shell ever sees it.
struct Command {
  std::vector<std::string> arguments;  ///< The first is the program's path.
  std::filesystem::path directory{};
  std::map<std::string, std::string> environment{};  ///< On top of ours.
  std::uint64_t memory_bytes = 0;                    ///< For each process; 0 for no limit.
  std::uint64_t file_bytes = 0;                      ///< For each file it writes; 0 for no limit.
  bool interactive = false;  ///< It gets our standard input and error, and the terminal's signals.
  bool bare_environment = false;   ///< It gets `environment` alone, and none of ours.
  std::uint64_t folder_bytes = 0;  ///< For all files in `directory` together; 0 for no limit.
  bool wrapped = false;   ///< It runs the real program, and passes on its signal as 128 + N.
  bool measured = false;  ///< Its Exit has a Usage.
};

/// What a child and all that it started were seen to take.
struct Usage {
  std::uint64_t memory_bytes = 0;  ///< The most that one process had, as Command's limit counts it.
  double processor_seconds = 0;
};

struct Exit {
  int code = 0;
  int signal = 0;
  bool timed_out = false;
  bool filled_folder = false;  ///< It was killed for passing Command::folder_bytes.
  Usage usage{};

  [[nodiscard]] bool succeeded() const { return code == 0 && signal == 0 && !timed_out; }
};

/// A running child. It and all that it started are killed when this object, or warplab, ends.
///
/// It has a channel for lines of text, on its file descriptor 3.
class Child {
 public:
  /// Gets what the child prints, as it comes.
  using Listener = std::function<void(std::string_view)>;

  Child(const Command& command, Listener listener);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  void send(std::string line);

  /// The channel's next line. Nothing once the child has ended, or at the deadline.
  std::optional<std::string> receive(Deadline deadline);

  /// Reaches all that the child has started, too.
  void signal(int number) const;

  /// Kills the child if it outlasts the deadline.
  Exit wait(Deadline deadline);

 private:
  enum Stream : std::uint8_t { printed, channel };

  /// Reads what is ready, after waiting a moment if nothing is. False when no more can come.
  bool pump();
  [[nodiscard]] bool has_ended() const;

  void watch_folder();

  Command command_;
  bool filled_folder_ = false;
  Usage usage_;
  pid_t pid_ = 0;
  std::array<int, 2> streams_{-1, -1};
  std::string inbox_;
  Listener listener_;
  std::optional<Exit> exit_;
};

struct Outcome {
  Exit exit;
  std::string output;  ///< Standard output and error together; at most the first MiB.
};

/// Runs another program in place of this one, in the same process.
[[noreturn]] void replace_process(const std::filesystem::path& program,
                                  std::vector<std::string> arguments);

/// Kills all that this process has started.
void kill_children();

Outcome run(const Command& command, std::chrono::seconds patience);

}  // namespace warplab
