#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/json.hpp"

namespace warplab {

/// Templates in a subset of Mustache. No library for it is in both Debian 12 and conda-forge.
///
///     {{name}}              the value, escaped; {{.}} is that of the section around it
///     {{{name}}}            the value as it is, for markup that the program has made
///     {{#name}}..{{/name}}  once for each item of a list, or once for another true value;
///                           with `name.length`, once if the list has any item
///     {{^name}}..{{/name}}  once if it is false: missing, null, false, 0 or empty
///     {{>file}}             another template
///
/// A line that holds only a section's tag is left out, and so is a file's last line break. A
/// mistake in a template, or a value that it prints and is not given, throws std::logic_error.
class Mustache {
 public:
  using Files = std::map<std::string, std::string_view>;

  explicit Mustache(const Files& files);

  [[nodiscard]] std::string render(const std::string& file, const Json& values) const;

 private:
  enum class Tag : std::uint8_t { text, escaped, raw, section, inverted, partial };

  struct Part {
    Tag tag = Tag::text;
    std::string text;  ///< The name, in a tag.
    std::vector<Part> inside{};
  };

  /// The value of a section, and those of the sections around it.
  struct Scope {
    const Json& value;
    const Scope* outer = nullptr;

    [[nodiscard]] const Json& find(const std::string& name) const;
  };

  static std::vector<Part> parse(std::string_view source);
  void write(const std::vector<Part>& parts, const Scope& scope, std::string& out) const;
  void write_section(const Part& section, const Scope& scope, std::string& out) const;

  std::map<std::string, std::vector<Part>> templates_;
};

}  // namespace warplab
