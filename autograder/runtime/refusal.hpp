#pragma once

#include <fmt/core.h>

#include <functional>
#include <string>

#include "runtime/channel.hpp"
#include "runtime/entry.hpp"

namespace warplab::runtime {

/// Thrown for arguments that the driver or a library refuses. `Usual` is its status for bad values.
template <auto Usual>
struct Refused {
  std::string reason;  ///< It completes "cublasSgemm fails: ...".
  std::string suggestion{};
  decltype(Usual) status = Usual;

  /// Runs an entry point's body. A refusal is both a finding and the call's status.
  static decltype(Usual) call(const char* name, const std::function<decltype(Usual)()>& body) {
    auto result = Usual;
    enter_always([&] {
      try {
        result = body();
      } catch (const Refused& refused) {
        driver().report({.kind = Kind::launch,
                         .message = fmt::format("{} fails: {}", name, refused.reason),
                         .suggestion = refused.suggestion,
                         .stack = call_stack()});
        result = refused.status;
      }
    });
    return result;
  }
};

}  // namespace warplab::runtime
