#include "process/diagnostics.hpp"

#include <gtest/gtest.h>

#include <csignal>

#include "model/json.hpp"
#include "process/host_failure.hpp"

namespace warplab {
namespace {

TEST(Diagnostics, GiveTheCauseOfTheFirstError) {
  using enum Rejection::Cause;
  const auto cause = [](const std::string& error) {
    return compile_error("a.cu(3): error: " + error + "\na.cu(4): error: expected a \")\"", {})
        .cause;
  };
  EXPECT_EQ(cause("expected a \";\""), syntax);
  EXPECT_EQ(cause("identifier \"__reduce_add_sync\" is undefined"), unknown_name);
  EXPECT_EQ(cause("identifier \"tile\" is undefined"), other);
  EXPECT_EQ(assembly_error("ptxas error : 'redux' requires .target sm_80", "", {}).cause,
            newer_architecture);
}

TEST(Diagnostics, ACrashKeepsItsSignalInJson) {
  EXPECT_EQ(Json(host_crash(SIGKILL, false, {})).get<Finding>().signal, SIGKILL);
}

}  // namespace
}  // namespace warplab
