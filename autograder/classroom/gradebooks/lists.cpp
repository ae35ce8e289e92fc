#include "classroom/gradebooks/lists.hpp"

#include "course/stored.hpp"
#include "model/error.hpp"

namespace warplab {

void to_json(Json& json, const ClassLists& lists) {
  json = {{"gradebook", lists.gradebook},
          {"column", lists.column},
          {"roster", lists.roster},
          {"parts", lists.parts}};
}

void from_json(const Json& json, ClassLists& lists) {
  lists = {json.at("gradebook"), json.at("column"), json.at("roster"), json.at("parts")};
}

namespace {

constexpr int class_lists_format = 1;

std::string chosen_list(const GradeFolder& folder, std::string_view option,
                        const std::string& given, const std::string& before) {
  namespace fs = std::filesystem;
  const std::string& file = given.empty() ? before : given;
  if (file.empty() || file == "none") return {};
  if (!fs::exists(file)) {
    throw Error("this class was graded with {0} {1}, which is gone. Give {0} a file, or none",
                option, file);
  }
  for (const fs::path& own : {folder.gradebook(), folder.marks(), folder.question_scores()}) {
    std::error_code missing;
    if (fs::equivalent(file, own, missing))
      throw Error("{} is a file that grade writes. Give {} one of your own", own.string(), option);
  }
  return fs::absolute(file).string();
}

}  // namespace

ClassLists chosen_lists(const GradeFolder& folder, const ClassLists& given) {
  ClassLists before;
  if (std::filesystem::exists(folder.lists()))
    before = read_stored<ClassLists>(folder.lists(), class_lists_format);
  return {chosen_list(folder, "--gradebook", given.gradebook, before.gradebook),
          given.gradebook.empty() ? before.column : given.column,
          chosen_list(folder, "--roster", given.roster, before.roster),
          chosen_list(folder, "--parts", given.parts, before.parts)};
}

void remember_lists(const GradeFolder& folder, const ClassLists& lists) {
  write_stored(folder.lists(), class_lists_format, lists);
}

}  // namespace warplab
