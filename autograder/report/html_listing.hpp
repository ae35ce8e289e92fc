#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/json.hpp"
#include "model/result.hpp"

/// The values for the templates that show findings beside their source.
namespace warplab {

/// For prose.html: the pieces of a text in which `this` is code.
Json prose_values(std::string_view text);

/// A request's lanes, which lanes.js draws once the `details` around it is open.
Json request_values(const Example& example);

/// A program's source, with each line's costs and faults beside it.
class Listing {
 public:
  /// `explanation` must outlive this. `files_before` are those of the page's earlier listings.
  Listing(const Explanation& explanation, const std::vector<std::filesystem::path>& sources,
          std::size_t files_before = 0);

  /// One file whose text is given, so that none is read. `explanation` may name no other. Each
  /// listing on a page needs an `index` of its own.
  Listing(const Explanation& explanation, const std::string& name, const std::string& text,
          std::size_t index);

  /// For listing.html.
  [[nodiscard]] Json values() const;

  /// A line that the explanation names, with its anchor. Null if it has no number.
  [[nodiscard]] Json place_values(const SourceLine& place) const;

  /// For finding.html: one of the explanation's findings, with the lines that it names.
  [[nodiscard]] Json finding_values(const Finding& finding) const;

 private:
  struct Line {
    std::vector<const LineCost*> costs;
    std::uint64_t cost = 0;  // Sectors and wavefronts together.
    std::set<Kind> faults;
    std::set<Kind> advice;
    std::set<Limit> limits;
  };

  struct File {
    std::size_t index = 0;
    bool whole = false;
    std::vector<std::string> text{};
    std::map<int, Line> lines{};

    [[nodiscard]] std::string anchor(int line) const;
    [[nodiscard]] Json code(int line) const;
    [[nodiscard]] std::set<int> shown_lines() const;
  };

  void add_lines(const Explanation& explanation);
  void add_finding(const Finding& finding);
  File& file_named(const std::string& name);
  [[nodiscard]] Json row(const File& file, int number) const;

  std::map<std::string, File> files_;
  std::size_t files_before_ = 0;
  std::uint64_t highest_cost_ = 1;
};

}  // namespace warplab
