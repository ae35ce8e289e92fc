#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/file.hpp"
#include "model/text.hpp"

/// Reads what tests/hardware/record wrote.
namespace warplab {

inline const std::filesystem::path project_folder = WARPLAB_SOURCE_DIR;
inline const std::filesystem::path hardware_folder = project_folder / "tests/hardware";

using Row = std::map<std::string, std::string>;

/// The rows of a file in data/, by the names of its columns.
inline std::vector<Row> read_recording(const std::string& name) {
  std::vector<std::string> columns;
  std::vector<Row> rows;
  for (const std::string& line : split(read_file(hardware_folder / "data" / name), '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    const std::vector<std::string> cells = split(line, '\t');
    if (columns.empty()) {
      columns = cells;
      continue;
    }
    Row& row = rows.emplace_back();
    for (std::size_t at = 0; at < columns.size(); ++at) row[columns[at]] = cells.at(at);
  }
  return rows;
}

/// As zlib computes it.
inline std::uint32_t crc32(std::string_view bytes) {
  static const auto steps = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
      std::uint32_t step = byte;
      for (int bit = 0; bit < 8; ++bit) step = (step >> 1) ^ ((step & 1) * 0xedb88320);
      table[byte] = step;
    }
    return table;
  }();
  std::uint32_t crc = ~0U;
  for (const char byte : bytes) crc = (crc >> 8) ^ steps[static_cast<std::uint8_t>(crc ^ byte)];
  return ~crc;
}

}  // namespace warplab
