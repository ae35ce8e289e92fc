// A quick, repeatable share of what the fuzzer does.
#include <gtest/gtest.h>

#include <random>

#include "model/file.hpp"
#include "read_ptx.hpp"

namespace warplab {
namespace {

const std::string sample = read_file(WARPLAB_SOURCE_DIR "/tests/fuzz/every_form.ptx");

TEST(Mutations, StartFromTextThatIsRead) {
  EXPECT_TRUE(reads_soundly(sample));
}

TEST(Mutations, TextCutShortInsideAFunctionIsRefused) {
  const std::size_t first = sample.find(".entry") + 1;
  const std::size_t last = sample.find("\n}") + 1;
  for (std::size_t size = 0; size < sample.size(); ++size) {
    const bool read = reads_soundly(sample.substr(0, size));
    EXPECT_FALSE(read && size >= first && size <= last) << size;
  }
}

TEST(Mutations, AreReadSoundlyOrRefused) {
  constexpr int rounds = 10'000;
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same on every run.
  int refused = 0;
  for (int round = 0; round < rounds; ++round) {
    std::string text = sample;
    for (int edit = 0; edit <= round % 3; ++edit) {
      const std::size_t at = random() % text.size();
      const std::size_t length = 1 + random() % 12;
      switch (random() % 3) {
        case 0: text[at] = static_cast<char>(random()); break;
        case 1: text.erase(at, length); break;
        default: text.insert(at, sample.substr(random() % sample.size(), length));
      }
    }
    ASSERT_NO_THROW(refused += reads_soundly(text) ? 0 : 1) << text;
  }
  // Edits that were all fatal, or all harmless, would test little.
  EXPECT_GT(refused, rounds / 20);
  EXPECT_GT(rounds - refused, rounds / 20);
}

}  // namespace
}  // namespace warplab
