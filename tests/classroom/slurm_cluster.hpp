#pragma once

#include <fmt/core.h>
#include <netinet/in.h>
#include <pwd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <list>

#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/child.hpp"
#include "process/scratch_folder.hpp"

namespace warplab {

/// A real Slurm of one node, on loopback, that runs one task at a time and allows arrays of three.
/// All its files are in a scratch folder, and it needs no root.
class SlurmCluster {
 public:
  static bool is_installed() {
    return std::ranges::all_of(std::array{"/usr/sbin/munged", "/usr/sbin/slurmctld",
                                          "/usr/sbin/slurmd", "/usr/bin/sbatch"},
                               [](const char* program) { return access(program, X_OK) == 0; });
  }

  SlurmCluster() {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    write_file(settings(),
               fmt::format(R"(ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller}
SlurmdPort={node}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/node.pid
SlurmctldLogFile={folder}/controller.log
SlurmdLogFile={folder}/node.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
MpiDefault=none
MaxArraySize=3
GresTypes=gpu
NodeName={host} NodeAddr=127.0.0.1 CPUs=1 RealMemory=4000 Gres=gpu:1 Feature=mock
PartitionName=course Nodes=ALL Default=YES
)",
                           fmt::arg("host", split(host.data(), '.').front()),
                           fmt::arg("controller", free_port()), fmt::arg("node", free_port()),
                           fmt::arg("user", getpwuid(getuid())->pw_name),
                           fmt::arg("folder", folder_.path().string())));
    write_file(folder_ / "gres.conf", "Name=gpu File=/dev/zero\n");
    write_file(folder_ / "key", std::string(64, 'k'));
    start({"/usr/sbin/munged", "--foreground", "--force", "--socket", folder_ / "munge",
           "--key-file", folder_ / "key", "--pid-file", folder_ / "munge.pid", "--seed-file",
           folder_ / "seed"});
    for (int turn = 0; turn < 600 && !std::filesystem::exists(folder_ / "munge"); ++turn)
      usleep(50'000);
    start({"/usr/sbin/slurmctld", "-D", "-c"});
    start({"/usr/sbin/slurmd", "-D"});
  }

  /// For SLURM_CONF.
  [[nodiscard]] std::filesystem::path settings() const { return folder_ / "slurm.conf"; }

 private:
  static int free_port() {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    const bool found = bind(probe, reinterpret_cast<sockaddr*>(&address), length) == 0 &&
                       getsockname(probe, reinterpret_cast<sockaddr*>(&address), &length) == 0;
    close(probe);
    if (!found) throw Error("loopback has no free port");
    return ntohs(address.sin_port);
  }

  /// No one reads a daemon's output, so it must go to a file.
  void start(std::vector<std::string> words) {
    words.insert(words.begin(), {"/bin/sh", "-c", R"(exec "$@" >>daemons.log 2>&1)", "sh"});
    daemons_.emplace_front(Command{words, folder_.path(), {{"SLURM_CONF", settings()}}},
                           [](std::string_view) {});
  }

  ScratchFolder folder_;
  std::list<Child> daemons_;
};

}  // namespace warplab
