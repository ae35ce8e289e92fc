#include "likeness/traits.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

namespace warplab::likeness {
namespace {

std::set<std::uint64_t> hashes_of(const Traits& traits) {
  std::set<std::uint64_t> hashes;
  for (const Trait& trait : traits) hashes.insert(trait.hash);
  return hashes;
}

TEST(CodeTraits, OutlastNamesLayoutOrderAndTheFormOfALoop) {
  const auto traits = hashes_of(code_traits("b = 2; for (int i = 0; i < n; ++i) a += v[i] * b;"));
  EXPECT_EQ(
      hashes_of(code_traits("int k=0; /* So. */ y=2;\nwhile (k<m) {\n x = x + (w[k]*y); k++; }")),
      traits);
  EXPECT_NE(hashes_of(code_traits("b = 2; for (int i = 0; i < n; ++i) a += v[i] * i;")), traits);
}

Traits traits_of_body(std::string_view body, const std::string& file = "a.cu") {
  return ptx_traits(fmt::format(".version 8.0 .target sm_75 .address_size 64\n"
                                ".entry k() {{ .reg .b32 %r<9>;\n.loc 1 2 1\n{} ret; }}\n"
                                ".file 1 \"/somewhere/{}\"\n",
                                body, file),
                    {"one\ntwo\nthree\nfour", {{"a.cu", {0, 8}}, {"own.h", {8, 18}}}});
}

TEST(PtxTraits, FollowTheFlowOfValuesAlone) {
  const Traits traits =
      traits_of_body("mov.u32 %r1, %tid.x; mov.u32 %r2, 4; add.s32 %r3, %r1, %r2;");
  ASSERT_FALSE(traits.empty());
  EXPECT_EQ(traits[0].where, (Span{4, 7}));
  EXPECT_EQ(
      hashes_of(traits_of_body("mov.u32 %r5, 4; mov.u32 %r7, %tid.x; add.s32 %r1, %r5, %r7;")),
      hashes_of(traits));
  EXPECT_NE(
      hashes_of(traits_of_body("mov.u32 %r1, %tid.x; mov.u32 %r2, 4; add.s32 %r3, %r1, %r1;")),
      hashes_of(traits));
}

TEST(PtxTraits, ComeFromOwnHeadersAndNoOthers) {
  EXPECT_EQ(traits_of_body("mov.u32 %r1, 4;", "own.h").at(0).where, (Span{14, 18}));
  EXPECT_TRUE(traits_of_body("mov.u32 %r1, 4;", "library.h").empty());
}

TEST(PtxTraits, AreNoneForADamagedFile) {
  EXPECT_TRUE(traits_of_body("mov.u32 {{ [").empty());
}

}  // namespace
}  // namespace warplab::likeness
