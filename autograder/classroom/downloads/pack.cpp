#include "classroom/downloads/pack.hpp"

#include "classroom/downloads/recognition.hpp"
#include "classroom/formats/archive.hpp"
#include "classroom/formats/digest.hpp"
#include "course/own_files.hpp"
#include "grading/hand_in.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/json.hpp"

namespace warplab {
namespace {

/// If anything was added to it or changed in it, it may hold the only copy of some work.
bool is_earlier_pack(const std::filesystem::path& zip) {
  if (!std::filesystem::is_regular_file(std::filesystem::symlink_status(zip))) return false;
  try {
    const ListedZip found = read_listed_zip(zip, pack_receipt_name);
    const Json receipt = Json::parse(found.list);
    return receipt.at("format") == pack_format &&
           receipt.at("sha256").get<Digests>() == found.others;
  } catch (const Error&) {
    return false;
  } catch (const Json::exception&) {
    return false;
  }
}

}  // namespace

Pack pack_answers(const std::vector<Lesson>& lessons, const std::filesystem::path& zip) {
  if (std::filesystem::exists(std::filesystem::symlink_status(zip)) && !is_earlier_pack(zip)) {
    throw Error("{} exists and is not an earlier pack. Move it away, or name another with --out",
                zip.string());
  }
  Pack pack;
  ZipWriter writer(zip);
  Json digests = Json::object();
  for (const Lesson& lesson : lessons) {
    const std::string name = "exercises/" + lesson.name + ".cu";
    if (digests.contains(name)) continue;
    if (!std::filesystem::is_regular_file(lesson.exercise())) {
      pack.missing.push_back(name);
      continue;
    }
    const std::string content = read_file(lesson.exercise());
    writer.add(name, content);
    pack.files.push_back({name, sha256(content), downloads::is_stub(content, lesson)});
    if (const auto trouble = hand_in_problem(lesson, lesson.exercise()))
      pack.troubles.push_back(*trouble);
    digests[name] = pack.files.back().sha256;
  }
  for (const Lesson& lesson : lessons) {
    for (const auto& [path, content] : includes_on_disk(lesson, lesson.exercise()).files) {
      const std::string name = (std::filesystem::path("exercises") / path).lexically_normal();
      if (name.starts_with("../") || name.starts_with("lessons/" + lesson.name + '/') ||
          digests.contains(name))
        continue;
      writer.add(name, content);
      pack.files.push_back({name, sha256(content)});
      digests[name] = pack.files.back().sha256;
    }
  }
  if (pack.files.empty()) throw Error("exercises/ holds no file of these lessons");
  writer.add(std::string(pack_receipt_name),
             dump({{"format", pack_format}, {"sha256", digests}}, 2) + '\n');
  writer.finish();
  return pack;
}

}  // namespace warplab
