#include "cli/student/keyboard.hpp"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

namespace warplab::cli {
namespace {

termios users_settings;
volatile std::sig_atomic_t terminal_taken = 0;
volatile std::sig_atomic_t ending_signal = 0;
volatile std::sig_atomic_t stop_wanted = 0;

bool in_background() {
  const pid_t owner = tcgetpgrp(STDIN_FILENO);
  return owner > 0 && owner != getpgrp();
}

void give_terminal_back() {
  if (terminal_taken != 0 && !in_background()) tcsetattr(STDIN_FILENO, TCSANOW, &users_settings);
  terminal_taken = 0;
}

void take_terminal() {
  if (terminal_taken != 0 || in_background() || tcgetattr(STDIN_FILENO, &users_settings) != 0)
    return;
  termios single_keys = users_settings;
  single_keys.c_lflag &= ~(ICANON | ECHO);
  single_keys.c_cc[VMIN] = 1;
  single_keys.c_cc[VTIME] = 0;
  terminal_taken = 1;
  tcsetattr(STDIN_FILENO, TCSANOW, &single_keys);
}

void raise_unhandled(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// A signal that was ignored, as under nohup, stays so.
void handle_signal(int number, void (*handler)(int)) {
  if (std::signal(number, handler) == SIG_IGN) std::signal(number, SIG_IGN);
}

void note_stop_wanted(int /*number*/) {
  stop_wanted = 1;
}

}  // namespace

Keyboard::Keyboard() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE})
    handle_signal(number, [](int which) { ending_signal = which; });
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
    handle_signal(number, [](int which) {
      give_terminal_back();
      raise_unhandled(which);
    });
  }
  handle_signal(SIGTSTP, note_stop_wanted);
  // After a stop that could not be caught, the shell has put its own settings in place.
  handle_signal(SIGCONT, [](int) { give_terminal_back(); });
  take_terminal();
}

Keyboard::~Keyboard() {
  std::fflush(stdout);
  give_terminal_back();
  if (ending_signal != 0) raise_unhandled(ending_signal);
}

std::optional<char> Keyboard::key(std::chrono::milliseconds patience) {
  if (stop_wanted != 0) {
    stop_wanted = 0;
    give_terminal_back();
    raise_unhandled(SIGTSTP);
    handle_signal(SIGTSTP, note_stop_wanted);
  }
  take_terminal();
  pollfd input{exhausted_ || in_background() ? -1 : STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, static_cast<int>(patience.count())) <= 0) return std::nullopt;
  char letter = 0;
  const ssize_t count = read(STDIN_FILENO, &letter, 1);
  exhausted_ = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
  return count == 1 ? std::optional(letter) : std::nullopt;
}

bool Keyboard::interrupted() {
  return ending_signal != 0;
}

}  // namespace warplab::cli
