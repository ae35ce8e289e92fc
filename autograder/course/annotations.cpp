#include "course/annotations.hpp"

#include <regex>

#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab {

ExpectedFinding expected_finding(const std::filesystem::path& mistake) {
  static const std::regex expectation(R"(// expect: (\S+) (\S+)( advice)?\s*)");
  ExpectedFinding expected;
  bool stated = false;
  int number = 0;
  for (const std::string& line : split(read_file(mistake), '\n')) {
    ++number;
    if (line.find("<-- here") != std::string::npos) expected.lines.insert(number);
    if (std::smatch match; std::regex_match(line, match, expectation)) {
      expected = {check_named(match[1].str()), kind_named(match[2].str()), match[3].matched,
                  expected.lines};
      stated = true;
    }
  }
  if (!stated || expected.lines.empty()) {
    throw Error("{} needs a line `// expect: CHECK KIND`, and one marked `// <-- here`",
                mistake.string());
  }
  return expected;
}

std::vector<ClaimedCost> claimed_costs(const std::filesystem::path& example) {
  static const std::regex claim(
      R"(((?:global|shared|local) (?:load|store|atomic)): (\d+(?:\.\d)?) (?:sector|wavefront))");
  std::vector<ClaimedCost> claims;
  int number = 0;
  for (const std::string& line : split(read_file(example), '\n')) {
    ++number;
    const int about = trimmed(line).starts_with("//") ? number + 1 : number;
    for (std::sregex_iterator match(line.begin(), line.end(), claim);
         match != std::sregex_iterator(); ++match) {
      claims.push_back({about, match->str(1), std::stod(match->str(2))});
    }
  }
  return claims;
}

}  // namespace warplab
