#include "cli/common/slurm_job.hpp"
#include "cli/common/syntax.hpp"
#include "course/building.hpp"
#include "process/child.hpp"
#include "process/toolchain.hpp"
#include "server/settings.hpp"

namespace warplab::cli {
namespace {

struct ServeArguments : server::Settings {
  SlurmRequest slurm;
};

int run_serve(const ServeArguments& arguments) {
  server::Settings settings = static_cast<const server::Settings&>(arguments);
  settings.on_slurm = arguments.slurm.wanted;
  settings.sbatch_options = arguments.slurm.options;
  if (settings.on_slurm) {
    find_on_path("sbatch");
  } else if (settings.device == "gpu") {
    chosen_gpu(settings.device);
  }
  replace_process(built_program("server"), {"serve", dump(settings)});
}

}  // namespace

void add_serve(CommandLine& line) {
  auto [command, arguments] =
      line.add("serve", "Put the course in a browser, for you or for a class", run_serve);
  command.add_option("--port", arguments.port, "0 picks a free one")
      ->check(CLI::Range(0, 65535))
      ->capture_default_str();
  command.add_option("--listen", arguments.listen, "The address to listen on")
      ->capture_default_str();
  command.add_option("--state", arguments.state, "The folder for links, answers and verdicts");
  add_device_option(command, arguments.device);
  command.add_option("--jobs", arguments.jobs, "How many checks run at once")
      ->check(CLI::Range(1, 256));
  CLI::Option* assignment = add_assignment_option(command, arguments.assignment);
  command
      .add_option("--roster", arguments.roster, "Serve this class, with a link for each student")
      ->check(CLI::ExistingFile)
      ->needs(assignment);
  CLI::Option* certificate =
      command.add_option("--certificate", arguments.certificate, "Serve HTTPS with this PEM file")
          ->check(CLI::ExistingFile);
  certificate->needs(command.add_option("--key", arguments.key, "The certificate's private key")
                         ->check(CLI::ExistingFile)
                         ->needs(certificate));
  command
      .add_option("--proxy", arguments.proxy,
                  "The https:// address of a proxy that has the certificate")
      ->type_name("URL");
  command.add_flag("--json", arguments.json, "Print the link as one line of JSON");
  add_slurm_options(command, arguments.slurm);
}

}  // namespace warplab::cli
