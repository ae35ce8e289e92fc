#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "cli/check/checking.hpp"
#include "cli/check/guidance.hpp"
#include "cli/check/running_check.hpp"
#include "cli/common/choices.hpp"
#include "cli/common/syntax.hpp"
#include "cli/common/warning.hpp"
#include "cli/student/keyboard.hpp"
#include "course/saves.hpp"
#include "report/forecast_text.hpp"

namespace warplab::cli {
namespace {

struct WatchArguments : OneLessonArguments {
  std::string device = "auto";
  bool quick = false;
};

constexpr std::chrono::milliseconds between_looks{150};
constexpr char end_of_input_key = '\x04';

class Watch {
 public:
  explicit Watch(const WatchArguments& arguments)
      : device_(arguments.device),
        quick_(arguments.quick),
        can_time_(can_time_marks(course_, chosen_gpu(device_))) {
    for (const Lesson& lesson : course_.lessons) watchers_.emplace_back(lesson, lesson.exercise());
    lesson_ = arguments.lesson.empty() ? unfinished_from(0) : &course_.lesson(arguments.lesson);
    if (lesson_ == nullptr) lesson_ = &course_.lessons.back();
  }

  void run(Keyboard& keyboard) {
    start_check(*lesson_);
    // With no keys to come, the end of the course is the only way out but for a signal.
    while (!(all_pass_ && keyboard.exhausted())) {
      std::fflush(stdout);
      const std::optional<char> key = keyboard.key(between_looks);
      const bool ended = check_ && check_->has_ended();
      if (Keyboard::interrupted() || key == 'q' || key == 'Q' || key == end_of_input_key) return;
      if (ended) finish_check();
      if (key) obey(static_cast<char>(std::tolower(static_cast<unsigned char>(*key))));
      if (const Lesson* saved = saved_lesson()) start_check(*saved);
    }
  }

 private:
  [[nodiscard]] std::size_t position() const { return lesson_ - course_.lessons.data(); }

  /// Goes on from the start of the course if need be.
  [[nodiscard]] const Lesson* unfinished_from(std::size_t start) const {
    const Progress progress = read_progress(course_.root);
    for (std::size_t step = 0; step < course_.lessons.size(); ++step) {
      const Lesson& lesson = course_.lessons[(start + step) % course_.lessons.size()];
      if (needs_check(progress, lesson, can_time_)) return &lesson;
    }
    return nullptr;
  }

  /// Several exercises change at once in a `git pull`, which is no reason to leave this one.
  const Lesson* saved_lesson() {
    std::vector<const Lesson*> saved;
    for (std::size_t at = 0; at < watchers_.size(); ++at) {
      if (watchers_[at].saved()) saved.push_back(&course_.lessons[at]);
    }
    if (std::ranges::count(saved, lesson_) != 0) return lesson_;
    return saved.size() == 1 ? saved.front() : nullptr;
  }

  void obey(char key) {
    if (key == 'r') start_check(*lesson_);
    if (key == 'n') {
      try_to("save your progress", [&] { skip_if_slow(course_, *lesson_); });
      start_check(course_.lessons[(position() + 1) % course_.lessons.size()]);
    }
    if (key != 'h') return;
    if (check_) check_->view().hide();
    fmt::print("\n");
    print_next_hint(course_, *lesson_, "Press h again for a hint that gives away more.");
    if (!check_) return print_keys();
    fmt::print("\n");
    check_->view().show();
  }

  /// Drops a check that is under way, whose verdict would be on an older file.
  void start_check(const Lesson& lesson) {
    if (!check_)
      fmt::print("\n{}\n", style_.paint(Tone::faint, std::string(terminal_columns, '=')));
    std::fflush(stdout);
    lesson_ = &lesson;
    all_pass_ = false;
    check_.emplace(lesson, device_, quick_);
  }

  void finish_check() {
    const bool passed = check_->passed();
    const std::optional<LessonResult> result = check_->result();
    check_.reset();
    if (result) print_result(*lesson_, *result);
    const std::string doubt = passed && result ? doubt_of_speed(*result) : "";
    if (passed && quick_) {
      fmt::print("\nFor a pass that counts, run: ./warplab check {}\n", lesson_->number);
    } else if (!doubt.empty()) {
      fmt::print("\n{}", wrapped(doubt, 0));
    } else if (passed) {
      return move_on();
    }
    if (!std::filesystem::exists(lesson_->exercise()))
      fmt::print("To get the stub back: ./warplab reset {}\n", lesson_->number);
    print_keys();
  }

  /// Why to stay on an exercise that passes, if at all.
  [[nodiscard]] std::string doubt_of_speed(const LessonResult& result) const {
    if (result.bandwidth || read_progress(course_.root).standing(*lesson_) == Standing::done)
      return {};
    const bool advised = !result[Check::efficient].findings.empty();
    const bool asks = advised && isatty(STDIN_FILENO) != 0;
    const std::string_view choice = advised ? "Follow the advice, or press n to go on."
                                            : "Work on its limit, or press n to go on.";
    if (!result.forecast)
      return asks ? fmt::format("It passes, but a GPU may find it slow. {}", choice) : "";
    const Forecast::Verdict verdict = result.forecast->verdict();
    if (verdict == Forecast::Verdict::pass || (verdict == Forecast::Verdict::close && !asks))
      return {};
    return fmt::format("It passes, but its forecast is {}. {}", share_text(*result.forecast),
                       choice);
  }

  /// The next stub is not checked until it is saved, so that the pass stays in sight.
  void move_on() {
    fmt::print("\n{}\n",
               style_.paint(Tone::good, fmt::format("Lesson {} passes.", lesson_->number)));
    const Lesson* next = unfinished_from(position() + 1);
    all_pass_ = next == nullptr;
    if (all_pass_) {
      fmt::print("Every exercise passes. You have finished the course.\n");
    } else if (next != lesson_) {
      // One that only waits for the GPU is timed at once, unless the GPU has just been busy.
      const Progress progress = read_progress(course_.root);
      if (can_time_ && progress.standing(*next) == Standing::waits_for_gpu &&
          progress.standing(*lesson_) == Standing::done)
        return start_check(*next);
      lesson_ = next;
      fmt::print(
          "{}Read it in another terminal: ./warplab read {}\n",
          wrapped(fmt::format("You are now on lesson {}: {}.", next->number, next->title), 0),
          next->number);
    }
    print_keys();
  }

  void print_keys() const {
    fmt::print("\nWatching {}\n", short_path(lesson_->exercise()));
    if (isatty(STDIN_FILENO) == 0) return;
    const auto key = [&](std::string_view letter) { return style_.paint(Tone::strong, letter); };
    fmt::print("Save it to check it, or press:  {} hint   {} next   {} again   {} quit\n", key("h"),
               key("n"), key("r"), key("q"));
  }

  const Course course_ = open_course();
  const Style style_ = Style::of(stdout);
  const std::string device_;
  const bool quick_;
  const bool can_time_;
  std::vector<SaveWatcher> watchers_;
  const Lesson* lesson_ = nullptr;
  std::optional<RunningCheck> check_;
  bool all_pass_ = false;
};

int run_watch(const WatchArguments& arguments) {
  Keyboard keyboard;
  Watch(arguments).run(keyboard);
  return exit_success;
}

}  // namespace

void add_watch(CommandLine& line) {
  auto [command, arguments] =
      line.add("watch", "Check an exercise each time you save it", run_watch);
  add_one_lesson(command, arguments);
  add_device_option(command, arguments.device);
  add_quick_flag(command, arguments.quick);
}

}  // namespace warplab::cli
