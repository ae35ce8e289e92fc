#include "process/toolchain.hpp"

#include <unistd.h>

#include <cstdlib>
#include <set>

#include "model/error.hpp"
#include "model/text.hpp"
#include "process/child.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;

/// In a package, `built_with` starts from the installed copy.
fs::path find_tool(const fs::path& built_with, const std::string& name) {
  const fs::path tool = (prefix_folder() / built_with).lexically_normal();
  return access(tool.c_str(), X_OK) == 0 ? tool : find_on_path(name);
}

/// What follows `mark` on a line that nvcc prints.
std::string ask_nvcc(const std::vector<std::string>& command, std::string_view mark) {
  const std::string text = run({command}, std::chrono::seconds(60)).output;
  const std::size_t at = text.find(mark);
  if (at == std::string::npos) throw Error("{} does not run: {}", command.front(), trimmed(text));
  return split(text.substr(at + mark.size()), '\n').front();
}

/// The toolkit's own nvcc. What stands on the PATH is often a script that runs it, or a link to a
/// compiler cache; neither says where the toolkit is, nor would it work inside a sandbox.
fs::path real_nvcc(const fs::path& nvcc, const fs::path& cxx) {
  fs::path folder = fs::canonical(nvcc).parent_path();
  if (!fs::exists(folder / "nvcc.profile"))
    folder = ask_nvcc({nvcc, "-ccbin", cxx, "--dryrun", "-E", "-x", "cu", "/dev/null"}, "_HERE_=");
  return fs::canonical(folder / "nvcc");
}

}  // namespace

Toolchain toolchain_of(const fs::path& nvcc) {
  Toolchain tools;
  tools.cxx = find_tool(WARPLAB_CXX, "g++");
  tools.addr2line = find_tool(WARPLAB_ADDR2LINE, "addr2line");
  tools.nvcc = real_nvcc(nvcc, tools.cxx);
  tools.ptxas = find_tool(tools.nvcc.parent_path() / "ptxas", "ptxas");
  tools.toolkit = tools.nvcc.parent_path().parent_path();
  tools.version = ask_nvcc({tools.nvcc, "--version"}, ", V");
  if (std::stoi(tools.version) != WARPLAB_CUDA_MAJOR) {
    throw Error(
        "this warplab was built for CUDA {}, but {} is version {}. Use an nvcc of that "
        "version, or build warplab again with this one",
        WARPLAB_CUDA_MAJOR, tools.nvcc.string(), tools.version);
  }
  return tools;
}

const Toolchain& toolchain() {
  static const Toolchain tools = toolchain_of(find_tool(WARPLAB_NVCC, "nvcc"));
  return tools;
}

Architecture architecture_for(Architecture gpu) {
  if (gpu.number == 90) return {90, true};  // Only that has wgmma.
  const Outcome listed = run({{toolchain().nvcc, "--list-gpu-arch"}}, std::chrono::seconds(60));
  std::set<Architecture> known;
  for (const std::string& line : split(listed.output, '\n')) {
    if (line.starts_with("compute_")) known.insert(architecture_named(line));
  }
  if (known.empty()) return gpu;
  const auto newer = known.upper_bound(gpu);
  return newer == known.begin() ? *newer : *std::prev(newer);
}

fs::path disassembler() {
  const fs::path fetched = prefix_folder() / "bin" / "nvdisasm";
  return fs::canonical(find_tool(
      fs::exists(fetched) ? fetched : toolchain().nvcc.parent_path() / "nvdisasm", "nvdisasm"));
}

fs::path library_headers() {
  return prefix_folder() / "library-headers";
}

fs::path find_on_path(const std::string& name) {
  const char* path = std::getenv("PATH");
  for (const std::string& folder : split(path != nullptr ? path : "", ':')) {
    const fs::path candidate = fs::path(folder) / name;
    if (!folder.empty() && access(candidate.c_str(), X_OK) == 0) return fs::absolute(candidate);
  }
  throw Error("cannot find `{}`. Install it, or put its folder on the PATH", name);
}

fs::path prefix_folder() {
  // Asked once, since a build may replace this program while it runs.
  static const fs::path folder = fs::canonical("/proc/self/exe").parent_path();
  return folder.filename() == "bin" ? folder.parent_path() : folder.parent_path().parent_path();
}

fs::path library_folder() {
  return prefix_folder() / "lib" / "warplab";
}

fs::path warplab_program() {
  return prefix_folder() / "bin" / "warplab";
}

}  // namespace warplab
