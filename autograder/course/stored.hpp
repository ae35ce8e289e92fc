#pragma once

#include <filesystem>

#include "model/error.hpp"
#include "model/file.hpp"
#include "model/json.hpp"

namespace warplab {

struct OtherFormat : Error {
  using Error::Error;
};

/// Reads a JSON file that warplab stored, whose "format" must be `format`. A damaged file is an
/// Error, and is left as it is.
template <typename T>
T read_stored(const std::filesystem::path& file, int format) {
  try {
    const Json json = Json::parse(read_file(file));
    if (json.at("format") != format) {
      throw OtherFormat("{} has format {}, and this warplab reads format {}: update warplab",
                        file.string(), dump(json["format"]), format);
    }
    return json.get<T>();
  } catch (const Json::exception& error) {
    throw Error("{} is damaged ({}). Mend it, or move it away", file.string(), error.what());
  }
}

template <typename T>
void write_stored(const std::filesystem::path& file, int format, const T& value) {
  Json json{{"format", format}};
  json.update(Json(value));
  write_file(file, dump(json, 2) + '\n');
}

}  // namespace warplab
