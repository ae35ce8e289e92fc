#include "harness/suite.hpp"

#include "harness/session.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

std::string running_test() {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  return split(test.test_suite_name(), '/').back() + "." + split(test.name(), '/').front();
}

}  // namespace

std::vector<Case> cases_for(Group group) {
  return cases_of(Session::current().lesson, group);
}

void SuiteBase::SetUp() {
  case_ = GetParam();
  if (const auto reason = Session::current().prepare(case_, running_test()))
    GTEST_SKIP() << *reason;
  workload_.seed = Session::current().seed_of(case_);
  workload_.yardstick = Session::current().lesson.yardstick;
}

void SuiteBase::TearDown() {
  if (workload_.arguments.empty()) return;
  for (const Finding& finding : Session::current().run(case_, running_test(), workload_)) {
    ADD_FAILURE_AT(finding.where.file.c_str(), finding.where.line)
        << name(finding.kind) << ": " << finding.message << ". " << finding.suggestion;
  }
}

}  // namespace warplab
