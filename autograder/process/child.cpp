#include "process/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <utility>

#include "model/error.hpp"
#include "model/program.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

constexpr long close_range_call = 436;
constexpr std::uint64_t least_file_bytes = 4096;  // So that empty files fill a folder too.
constexpr std::size_t longest_line = 64 << 20;
constexpr std::size_t most_output = 1 << 20;

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!command.bare_environment &&
        !command.environment.contains(std::string(*entry, std::strcspn(*entry, "="))))
      entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : command.environment)
    entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

/// Never above the machine's own, even for root.
void set_limit(int resource, std::uint64_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min<rlim_t>(value, limit.rlim_max);
  setrlimit(resource, &limit);
}

std::vector<pid_t> children_of(pid_t parent) {
  std::vector<pid_t> found;
  std::error_code gone;
  for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", parent), gone), end;
       thread != end; thread.increment(gone)) {
    std::ifstream children(thread->path() / "children");
    for (pid_t child = 0; children >> child;) found.push_back(child);
  }
  return found;
}

/// What a process has started may be in process groups of its own. It is stopped first, so that it
/// starts no more.
void kill_tree(pid_t root) {
  kill(root, SIGSTOP);
  for (const pid_t child : children_of(root)) kill_tree(child);
  kill(root, SIGKILL);
}

/// From /proc, since what runs in a sandbox's own namespace never reaches our getrusage().
Usage usage_of_tree(pid_t root) {
  constexpr std::size_t first_time = 12;  // Counted from the end of the name, as is the next.
  constexpr std::size_t virtual_size = 21;
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", root)), line);
  const std::vector<std::string> fields = split(line.substr(line.rfind(')') + 1), ' ');
  if (fields.size() <= virtual_size) return {};
  Usage usage{std::stoull(fields[virtual_size])};
  for (std::size_t at = first_time; at < first_time + 4; ++at)
    usage.processor_seconds += std::stod(fields[at]) / static_cast<double>(sysconf(_SC_CLK_TCK));
  for (const pid_t child : children_of(root)) {
    const Usage below = usage_of_tree(child);
    usage.memory_bytes = std::max(usage.memory_bytes, below.memory_bytes);
    usage.processor_seconds += below.processor_seconds;
  }
  return usage;
}

/// Runs between fork and exec, so it may allocate nothing.
[[noreturn]] void become(const Command& command, char** arguments, char** environment, int output,
                         int channel) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (!command.interactive) {
    setpgid(0, 0);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDERR_FILENO);
  }
  dup2(output, STDOUT_FILENO);
  dup2(channel, channel_descriptor);
  // What else we have open is none of its business. Old kernels lack this call, and Landlock too.
  syscall(close_range_call, channel_descriptor + 1, ~0U, 0);
  // The signal that asks a program where it is must not end its wrapper.
  if (command.wrapped) std::signal(SIGPROF, SIG_IGN);
  set_limit(RLIMIT_CORE, 0);
  if (command.memory_bytes != 0) set_limit(RLIMIT_AS, command.memory_bytes);
  if (command.file_bytes != 0) set_limit(RLIMIT_FSIZE, command.file_bytes);
  if (command.directory.empty() || chdir(command.directory.c_str()) == 0)
    execve(arguments[0], arguments, environment);
  _exit(127);
}

}  // namespace

Child::Child(const Command& command, Listener listener)
    : command_(command), listener_(std::move(listener)) {
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = environment_of(command);
  std::vector<char*> argv = pointers_to(arguments);
  std::vector<char*> envp = pointers_to(environment);
  std::array<int, 2> output{};
  std::array<int, 2> sockets{};
  if (access(argv[0], X_OK) != 0 || pipe2(output.data(), O_CLOEXEC) != 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0 ||
      (pid_ = fork()) < 0) {
    throw Error("cannot run {}: {}", arguments[0], std::strerror(errno));
  }
  if (pid_ == 0) become(command, argv.data(), envp.data(), output[1], sockets[1]);
  close(output[1]);
  close(sockets[1]);
  streams_ = {output[0], sockets[0]};
}

Child::~Child() {
  listener_ = [](std::string_view) {};
  wait({});
  for (const int stream : streams_) close(stream);
}

void Child::send(std::string line) {
  line += '\n';
  // If the child has gone, the next receive() says so.
  ::send(streams_[channel], line.data(), line.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
}

void Child::signal(int number) const {
  if (!exit_) kill(command_.interactive ? pid_ : -pid_, number);
}

bool Child::has_ended() const {
  siginfo_t info{};
  return exit_ ||
         (waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0);
}

void Child::watch_folder() {
  std::uint64_t bytes = 0;
  std::error_code changed;  // Files come and go while we look.
  for (const auto& entry : std::filesystem::directory_iterator(command_.directory, changed)) {
    const std::uint64_t size = entry.file_size(changed);
    if (!changed) bytes += std::max(size, least_file_bytes);
    if (bytes <= command_.folder_bytes) continue;
    filled_folder_ = true;
    return signal(SIGKILL);
  }
}

bool Child::pump() {
  if (command_.folder_bytes != 0) watch_folder();
  const bool ended = has_ended();
  if (command_.measured) {
    const Usage now = usage_of_tree(pid_);
    usage_ = {std::max(usage_.memory_bytes, now.memory_bytes),
              std::max(usage_.processor_seconds, now.processor_seconds)};
  }
  const bool open = streams_[printed] >= 0 || streams_[channel] >= 0;
  std::array<pollfd, 2> waiting{{{streams_[printed], POLLIN, 0}, {streams_[channel], POLLIN, 0}}};
  if (poll(waiting.data(), waiting.size(), ended ? 0 : open ? 50 : 1) <= 0) return !ended;
  for (const Stream stream : {printed, channel}) {
    if (waiting[stream].revents == 0) continue;
    std::array<char, 1 << 16> buffer;
    const ssize_t count = read(streams_[stream], buffer.data(), buffer.size());
    if (count <= 0 || (stream == channel && inbox_.size() > longest_line)) {
      close(std::exchange(streams_[stream], -1));
    } else if (stream == printed) {
      listener_({buffer.data(), static_cast<std::size_t>(count)});
    } else {
      inbox_.append(buffer.data(), count);
    }
  }
  return true;
}

std::optional<std::string> Child::receive(Deadline deadline) {
  std::size_t searched = 0;
  while (inbox_.find('\n', searched) == std::string::npos) {
    searched = inbox_.size();
    if (std::chrono::steady_clock::now() > deadline || !pump()) return std::nullopt;
  }
  std::string line = inbox_.substr(0, inbox_.find('\n', searched));
  inbox_.erase(0, line.size() + 1);
  return line;
}

Exit Child::wait(Deadline deadline) {
  if (exit_) return *exit_;
  while (std::chrono::steady_clock::now() < deadline && pump()) {
  }
  const bool timed_out = !has_ended();
  // The child is not reaped yet, so its number cannot have gone to another process.
  kill_tree(pid_);
  kill(-pid_, SIGKILL);
  int status = 0;
  waitpid(pid_, &status, 0);
  exit_ = {WIFEXITED(status) ? WEXITSTATUS(status) : 0, WIFSIGNALED(status) ? WTERMSIG(status) : 0,
           timed_out, filled_folder_, usage_};
  if (command_.wrapped && exit_->code > 128 && exit_->code < 128 + NSIG)
    exit_->signal = std::exchange(exit_->code, 0) - 128;
  return *exit_;
}

void kill_children() {
  for (const pid_t child : children_of(getpid())) kill_tree(child);
}

void replace_process(const std::filesystem::path& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program);
  execv(program.c_str(), pointers_to(arguments).data());
  throw Error("cannot run {}: {}", program.string(), std::strerror(errno));
}

Outcome run(const Command& command, std::chrono::seconds patience) {
  Outcome outcome;
  Child child(command, [&](std::string_view text) {
    outcome.output += text.substr(0, most_output - outcome.output.size());
  });
  outcome.exit = child.wait(after(patience));
  return outcome;
}

}  // namespace warplab
