#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warplab {

/// The whole of a file. Throws an Error that names it.
std::string read_file(const std::filesystem::path& path);

/// Replaces a file at a stroke, so that a crash leaves the old content or the new.
void write_file(const std::filesystem::path& path, std::string_view content);

/// Waits until a file's content would survive a power cut, on file systems that can promise that.
void flush_to_disk(const std::filesystem::path& file);

/// Changes when the file does. Empty if there is no such file.
std::string fingerprint(const std::filesystem::path& file);

}  // namespace warplab
