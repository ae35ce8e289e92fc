#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "model/error.hpp"
#include "model/machine.hpp"
#include "model/plan.hpp"
#include "model/program.hpp"
#include "model/request_record.hpp"
#include "model/result.hpp"

/// An empty optional is null.
template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(ordered_json& json, const std::optional<T>& value) {
    json = value ? ordered_json(*value) : ordered_json();
  }
  static void from_json(const ordered_json& json, std::optional<T>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.get<T>());
  }
};

/// The model as JSON: what `--json` prints, and what warplab's processes send each other.
namespace warplab {

using Json = nlohmann::ordered_json;

/// The "format" field of every document that `--json` prints.
inline constexpr int json_format = 1;

/// Text that is not UTF-8, such as a program's binary output, gets replacement characters.
std::string dump(const Json& json, int indent = -1);

/// The enumerator whose name() is the text in `json`.
template <typename Enum>
Enum named(const Json& json, Enum last) {
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (name(static_cast<Enum>(value)) == json.get<std::string>()) return static_cast<Enum>(value);
  }
  throw Error("unknown value {} in JSON", dump(json));
}

#define WARPLAB_DECLARE_JSON(Type)             \
  void to_json(Json& json, const Type& value); \
  void from_json(const Json& json, Type& value);  // NOLINT(bugprone-macro-parentheses)

/// Converts the named fields under their own names. nlohmann's macro knows no ordered_json.
#define WARPLAB_DEFINE_JSON(Type, ...)                                              \
  void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {                \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))        \
  }                                                                                 \
  void from_json(const Json& nlohmann_json_j, Type& nlohmann_json_t) { /* NOLINT */ \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__))      \
  }

WARPLAB_DECLARE_JSON(Extent)
WARPLAB_DECLARE_JSON(Dim3)
WARPLAB_DECLARE_JSON(Symbol)
WARPLAB_DECLARE_JSON(Launch)
WARPLAB_DECLARE_JSON(Fill)
WARPLAB_DECLARE_JSON(Upload)
WARPLAB_DECLARE_JSON(DeviceCopy)
WARPLAB_DECLARE_JSON(SetAttribute)
WARPLAB_DECLARE_JSON(Stream)
WARPLAB_DECLARE_JSON(Enqueue)
WARPLAB_DECLARE_JSON(Sync)
WARPLAB_DECLARE_JSON(Architecture)
WARPLAB_DECLARE_JSON(Speeds)
WARPLAB_DECLARE_JSON(Machine)
WARPLAB_DECLARE_JSON(KernelProperties)
WARPLAB_DECLARE_JSON(KernelResources)
WARPLAB_DECLARE_JSON(CompiledModule)
WARPLAB_DECLARE_JSON(Program)
WARPLAB_DECLARE_JSON(Example)
WARPLAB_DECLARE_JSON(LineCost)
WARPLAB_DECLARE_JSON(WrongMap)
WARPLAB_DECLARE_JSON(Finding)
WARPLAB_DECLARE_JSON(KernelProfile)
WARPLAB_DECLARE_JSON(Roofs)
WARPLAB_DECLARE_JSON(Forecast)
WARPLAB_DECLARE_JSON(LessonResult)
WARPLAB_DECLARE_JSON(Explanation)
WARPLAB_DECLARE_JSON(RequestRecord)

}  // namespace warplab
