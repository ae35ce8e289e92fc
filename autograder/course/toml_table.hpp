#pragma once

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "model/error.hpp"
#include "model/file.hpp"

namespace warplab {

/// One table of a TOML file. A key that it does not know is an error, so a typo cannot drop a
/// budget.
class Table {
 public:
  Table(const toml::node* node, std::string name, std::initializer_list<std::string_view> keys)
      : table_(node != nullptr ? node->as_table() : nullptr), name_(std::move(name)) {
    if (table_ == nullptr) throw Error("the table [{}] is missing", name_);
    for (const auto& entry : *table_) {
      if (keys.size() != 0 && std::ranges::count(keys, entry.first.str()) == 0) {
        throw Error("line {}: '{}' is not one of {}", entry.second.source().begin.line,
                    entry.first.str(), fmt::join(keys, ", "));
      }
    }
  }

  [[nodiscard]] const toml::table& entries() const { return *table_; }

  [[nodiscard]] const toml::node& node(std::string_view key) const {
    if (!table_->contains(key)) throw Error("'{}' is missing from [{}]", key, name_);
    return *table_->get(key);
  }

  template <typename T>
  [[nodiscard]] std::optional<T> optional(std::string_view key) const {
    return table_->contains(key) ? std::optional(value<T>(node(key))) : std::nullopt;
  }

  template <typename T>
  [[nodiscard]] T required(std::string_view key) const {
    return value<T>(node(key));
  }

  template <typename T>
  static T value(const toml::node& node) {
    if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
      if (const std::optional<T> found = node.value<T>()) return *found;
    } else if (node.is_array()) {
      T list;
      for (const toml::node& element : *node.as_array())
        list.push_back(value<typename T::value_type>(element));
      return list;
    }
    throw Error("line {}: this value is of the wrong type, or out of range",
                node.source().begin.line);
  }

 private:
  const toml::table* table_;
  std::string name_;
};

/// Gives the file's table to `read`, and puts the file's name in front of any Error.
template <typename Read>
auto from_toml_file(const std::filesystem::path& file, Read read) {
  const std::string text = read_file(file);
  try {
    return read(toml::parse(text));
  } catch (const toml::parse_error& error) {
    throw Error("{}: line {}: {}", file.string(), error.source().begin.line, error.description());
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

/// Runs `read`, and puts the node's line in front of its Error.
template <typename Read>
auto on_line_of(const toml::node& node, Read read) {
  try {
    return read();
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with("line ")) throw;
    throw Error("line {}: {}", node.source().begin.line, error.what());
  }
}

template <typename T>
std::optional<T> number_within(const Table& table, std::string_view key, T least, T most) {
  const std::optional<T> number = table.optional<T>(key);
  if (number && !(least <= *number && *number <= most)) {
    throw Error("line {}: '{}' must be from {} to {}", table.node(key).source().begin.line, key,
                least, most);
  }
  return number;
}

}  // namespace warplab
