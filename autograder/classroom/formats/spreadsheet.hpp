#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warplab {

/// A spreadsheet as CSV: a text for each visible sheet of an .xlsx, or else the file's own bytes.
/// Throws an Error that gives the reason but no file name.
std::vector<std::string> csv_sheets(const std::filesystem::path& file);

}  // namespace warplab
