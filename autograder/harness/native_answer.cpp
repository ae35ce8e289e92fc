#include "harness/native_answer.hpp"

#include <dlfcn.h>
#include <fmt/ranges.h>

#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/tool_run.hpp"
#include "process/toolchain.hpp"

namespace warplab {

void build_native_answer(const Lesson& lesson, const std::filesystem::path& file,
                         Architecture architecture, const std::filesystem::path& goal) {
  const std::filesystem::path folder = goal.parent_path();
  write_file(folder / "unit.cu", fmt::format("#include \"{}\"\n", file.string()));
  copy_file(library_folder() / (lesson.name + "-caller.o"), folder / "caller.o");
  Command command{{toolchain().nvcc, "-ccbin", toolchain().cxx, "-std=c++17", "-O2", "-shared",
                   "-Xcompiler=-fPIC", "-Xlinker=-z,lazy", "-arch=sm_" + architecture.name(),
                   "unit.cu", "caller.o", "-o", goal.filename()},
                  folder,
                  {{"CPATH", lesson.folder()}, {"LD_RUN_PATH", toolchain().toolkit / "lib64"}}};
  for (const std::string& library : lesson.libraries) command.arguments.push_back("-l" + library);
  const Outcome outcome = run(command, compile_patience);
  if (outcome.exit.succeeded()) return;
  throw Halt({.kind = Kind::compile_error,
              .message = fmt::format("it needs the toolkit's {}, and does not build: {}",
                                     fmt::join(lesson.libraries, " and "),
                                     split(trimmed(outcome.output), '\n').front())});
}

NativeAnswer load_native_answer(const std::filesystem::path& shared_object) {
  void* const loaded = dlopen(shared_object.c_str(), RTLD_LAZY);
  if (loaded == nullptr) throw Error("{}", dlerror());
  return reinterpret_cast<NativeAnswer>(dlsym(loaded, "warplab_call"));
}

}  // namespace warplab
