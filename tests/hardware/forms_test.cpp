// Runs each instruction form in form.ptx on the simulator, and compares with a GPU's results.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "model/text.hpp"
#include "ptx/reader.hpp"
#include "recording.hpp"
#include "simulator/executor.hpp"
#include "simulator/loaded_module.hpp"

namespace warplab {
namespace {

using Words = std::vector<std::uint64_t>;

constexpr std::size_t table_size = 256;
constexpr std::uint32_t blocks = 2;
constexpr std::uint32_t block_threads = 1024;
constexpr std::size_t words_per_thread = 2;

Words hexadecimals(const std::string& text) {
  Words words;
  for (const std::string& word : split(text, ' ')) words.push_back(std::stoull(word, nullptr, 16));
  return words;
}

/// Each thread's r and s, when `text` runs on the operands that a form names.
Words simulate(const Row& form, const std::string& text) {
  static const std::string kernel = read_file(hardware_folder / "form.ptx");
  static const auto tables = [] {
    std::map<std::string, Words> named;
    for (const Row& row : read_recording("tables.tsv")) {
      named[row.at("table")] = hexadecimals(row.at("values"));
    }
    return named;
  }();
  sim::GlobalMemory memory;
  Words operands;
  for (const std::string& name : split(form.at("tables"), ' ')) {
    operands.insert(operands.end(), tables.at(name).begin(), tables.at(name).end());
  }
  operands.resize(4 * table_size);
  Words results(words_per_thread * blocks * block_threads);
  const auto share = [&](Words& words) {
    return memory.share(words.data(), words.size() * sizeof words[0], "").extent.address;
  };
  const std::array addresses{share(operands), share(results)};
  Launch launch{.grid = {blocks}, .block = {block_threads}, .arguments = Bytes(sizeof addresses)};
  std::memcpy(launch.arguments.data(), addresses.data(), sizeof addresses);

  sim::LoadedModule module(ptx::read(std::string(kernel).replace(kernel.find("FORM"), 4, text)),
                           memory, [](const std::string&) { return true; });
  sim::Environment environment{memory};
  try {
    sim::run({*module.kernel("form"), launch}, environment);
  } catch (const Halt& halt) {
    ADD_FAILURE() << text << ": " << halt.finding.message;
  }
  return results;
}

/// What some threads were given, and what the simulator made of it.
std::string listing(const Row& form, const Words& results, std::size_t first, std::size_t count) {
  const Words ab = simulate(form, "mov.b64 r64, a64; mov.b64 s64, b64");
  const Words cd = simulate(form, "mov.b64 r64, c64; mov.b64 s64, d64");
  std::string text;
  for (std::size_t thread = first; thread < first + count; ++thread) {
    const std::size_t at = thread * words_per_thread;
    text += fmt::format("\n  a={:x} b={:x} c={:x} d={:x} gives r={:x} s={:x}", ab[at], ab[at + 1],
                        cd[at], cd[at + 1], results[at], results[at + 1]);
  }
  return text;
}

/// A floating-point type, of which a word may hold two.
struct Real {
  int width;
  int fraction_bits;
  int parts;

  explicit Real(const std::string& name)
      : width(std::stoi(name.substr(name.find('f') + 1))),
        fraction_bits(name.starts_with("bf") ? 7
                      : width == 16          ? 10
                      : width == 32          ? 23
                                             : 52),
        parts(name.ends_with("x2") ? 2 : 1) {}

  [[nodiscard]] std::uint64_t ones() const { return ~std::uint64_t{0} >> (64 - width); }
  [[nodiscard]] std::uint64_t magnitude(std::uint64_t bits) const { return bits & ones() >> 1; }
  [[nodiscard]] std::uint64_t infinity() const {
    return ones() >> (fraction_bits + 1) << fraction_bits;
  }
  [[nodiscard]] bool is_nan(std::uint64_t bits) const { return magnitude(bits) > infinity(); }

  /// The gap from this number to the next.
  [[nodiscard]] long double ulp(std::uint64_t bits) const {
    const int field = std::max(static_cast<int>(magnitude(bits) >> fraction_bits), 1);
    return std::ldexp(1.0L,
                      field - static_cast<int>(infinity() >> (fraction_bits + 1)) - fraction_bits);
  }

  /// Infinity counts as the number after the largest.
  [[nodiscard]] long double value(std::uint64_t bits) const {
    const std::uint64_t unit = std::uint64_t{1} << fraction_bits;
    const std::uint64_t ulps = bits % unit + (magnitude(bits) >= unit ? unit : 0);
    return ((bits >> (width - 1) & 1) != 0 ? -1 : 1) * ulp(bits) * ulps;
  }
};

/// Sets all bits of each NaN, since PTX does not define its payload.
Words with_one_nan(Words results, const Real& real) {
  for (std::size_t at = 0; at < results.size(); at += words_per_thread) {
    for (int shift = 0; shift < real.parts * real.width; shift += real.width) {
      if (real.is_nan(results[at] >> shift)) results[at] |= real.ones() << shift;
    }
  }
  return results;
}

/// The recording is a checksum of all results, and then a digit of each warp's.
void expect_same_bits(const Row& form, const Words& results) {
  const Words words =
      form.at("real") == "-" ? results : with_one_nan(results, Real(form.at("real")));
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()),
                               words.size() * sizeof words[0]);
  const std::vector<std::string> recorded = split(form.at("results"), ' ');
  if (fmt::format("{:08x}", crc32(bytes)) == recorded[0]) return;

  const std::string& digits = recorded[1];
  const std::size_t warp_bytes = bytes.size() / digits.size();
  std::string where;
  for (std::size_t warp = 0; warp < digits.size() && where.empty(); ++warp) {
    const std::uint32_t crc = crc32(bytes.substr(warp * warp_bytes, warp_bytes));
    if (fmt::format("{:x}", crc % 16)[0] == digits[warp]) continue;
    where = ", in one or more of these:" + listing(form, results, warp * warp_size, warp_size);
  }
  ADD_FAILURE() << form.at("form") << " differs from the GPU" << where;
}

/// The recording is a thread's number, and then r for that thread and those that follow.
void expect_within_error(const Row& form, const Words& results) {
  const Real real(form.at("real"));
  const std::vector<std::string> error = split(form.at("error"), ',');
  const auto agree = [&](std::uint64_t ours, std::uint64_t theirs) {
    if (real.is_nan(ours) || real.is_nan(theirs)) return real.is_nan(ours) == real.is_nan(theirs);
    const long double allowed = std::stod(error[0]) * std::max(real.ulp(ours), real.ulp(theirs)) +
                                std::stod(error[1]) * std::fabs(real.value(ours)) +
                                std::stod(error[2]);
    return std::fabs(real.value(ours) - real.value(theirs)) <= allowed;
  };
  const std::string& recorded = form.at("results");
  std::size_t thread = std::stoul(recorded);
  for (const std::uint64_t theirs : hexadecimals(recorded.substr(recorded.find(' ') + 1))) {
    for (int shift = 0; shift < real.parts * real.width; shift += real.width) {
      ASSERT_TRUE(agree(results[thread * words_per_thread] >> shift, theirs >> shift))
          << fmt::format("{} gives {:x} on the GPU, but here", form.at("form"), theirs)
          << listing(form, results, thread, 1);
    }
    ++thread;
  }
}

std::vector<Row> forms(bool exact) {
  std::vector<Row> rows = read_recording("forms.tsv");
  std::erase_if(rows, [&](const Row& form) { return (form.at("error") == "-") != exact; });
  EXPECT_FALSE(rows.empty());
  return rows;
}

TEST(Forms, ExactOnesGiveTheBitsThatTheGpuGave) {
  for (const Row& form : forms(true)) expect_same_bits(form, simulate(form, form.at("form")));
}

TEST(Forms, ApproximateOnesAreAsCloseToTheGpuAsPtxPromises) {
  for (const Row& form : forms(false)) expect_within_error(form, simulate(form, form.at("form")));
}

}  // namespace
}  // namespace warplab
