#include "course/editor_support.hpp"

#include <unistd.h>

#include "model/file.hpp"
#include "model/json.hpp"
#include "model/text.hpp"
#include "process/compiler.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;

/// What makes clang read CUDA, also with a toolkit that is newer than it or laid out as conda's is.
std::vector<std::string> clang_cuda_words(const fs::path& own_folder) {
  // clang includes these, which not every toolkit has and no exercise needs.
  for (const char* header : {"texture_fetch_functions.h", "curand_mtgp32_kernel.h"}) {
    if (!fs::exists(own_folder / header)) write_file(own_folder / header, "");
  }
  std::vector<std::string> words = split(
      fmt::format("clang++ -x cuda -std=c++17 --cuda-host-only --cuda-gpu-arch=sm_{} -nocudainc "
                  "-nocudalib -Wno-unknown-cuda-version -D__CLANG_CUDA_TEXTURE_INTRINSICS_H__ "
                  "-Xclang -target-sdk-version=11.5 -Xclang -fcuda-allow-variadic-functions "
                  "-include __clang_cuda_runtime_wrapper.h",
                  course_architecture.name()),
      ' ');
  std::vector<fs::path> folders{toolchain().toolkit / "include"};
  std::error_code missing;
  for (const auto& target : fs::directory_iterator(toolchain().toolkit / "targets", missing))
    folders.push_back(target.path() / "include");
  for (const fs::path& folder : folders) {
    if (!fs::exists(folder / "cuda_runtime.h")) continue;
    words.insert(words.end(), {"-isystem", folder, "-isystem", folder / "cccl"});
    break;
  }
  words.insert(words.end(), {"-isystem", own_folder});
  return words;
}

std::vector<fs::path> cuda_files_of(const Lesson& lesson) {
  std::vector<fs::path> files{lesson.exercise(), lesson.folder() / "example.cu"};
  if (fs::exists(lesson.solution())) files.push_back(lesson.solution());
  for (const char* kind : {"other", "mistakes"}) {
    for (const fs::path& file : answers(lesson, kind)) files.push_back(file);
  }
  return files;
}

/// The commands that built this program, with each file of a unity build under its own name.
Json commands_of_build() {
  const fs::path file = prefix_folder() / "compile_commands.json";
  Json commands = Json::array();
  if (!fs::exists(prefix_folder() / "CMakeCache.txt") || !fs::exists(file)) return commands;
  for (Json entry : Json::parse(read_file(file))) {
    const fs::path source = entry.at("file").get<std::string>();
    if (source.parent_path().filename() != "Unity") {
      commands.push_back(entry);
      continue;
    }
    const std::string command = entry.at("command");
    for (const std::string& line : split(read_file(source), '\n')) {
      if (!line.starts_with("#include \"")) continue;
      entry["file"] = split(line, '"').at(1);
      entry["command"] = command.substr(0, command.rfind(" -c ")) + " -c " + dump(entry["file"]);
      commands.push_back(entry);
    }
  }
  return commands;
}

}  // namespace

void write_compile_commands(const Course& course) {
  if (access(course.root.c_str(), W_OK) != 0) return;
  const fs::path own_folder = state_folder(course.root) / "editor";
  fs::create_directory(own_folder);
  Json commands = Json::array();
  const std::vector<std::string> common = clang_cuda_words(own_folder);
  for (const Lesson& lesson : course.lessons) {
    for (const fs::path& file : cuda_files_of(lesson)) {
      std::vector<std::string> words = common;
      words.insert(words.end(), {"-I", lesson.folder(), "-c", file});
      commands.push_back({{"directory", course.root}, {"file", file}, {"arguments", words}});
    }
  }
  for (const Json& command : commands_of_build()) commands.push_back(command);

  // The format has no place for a mark, so a copy tells which file is ours.
  const fs::path file = course.root / "compile_commands.json";
  const fs::path copy = own_folder / "compile_commands.json";
  const std::string text = dump(commands, 1) + '\n';
  const auto keep = [&](const fs::path& path) {
    if (!fs::exists(path) || read_file(path) != text) write_file(path, text);
  };
  if (!fs::is_symlink(file) && (!fs::exists(file) || fingerprint(file) == fingerprint(copy)))
    keep(file);
  keep(copy);
}

}  // namespace warplab
