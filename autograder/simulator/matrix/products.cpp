// The arithmetic of Hopper's tensor cores, bit for bit.
//
// It is no chain of fused multiply-adds. The exact products of a row and a column, and the old sum,
// are lined up with the largest exponent among them, cut to 25 bits after the point, and added as
// integers. A float result is then cut too, and a half is rounded.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "simulator/decode/reals.hpp"
#include "simulator/matrix/form.hpp"

namespace warplab::sim {
namespace {

constexpr int kept_bits = 25;
constexpr int greatest_depth = 2 * tile_row_bytes;
constexpr int no_exponent = -1000;   // Of zero, which takes no part in lining up.
constexpr int wild_exponent = 5000;  // Of infinity and NaN. Still the largest in a product with 0.
constexpr int least_exponent = -133;

/// One value for each row of a product. Every loop over these is a vector loop.
template <typename T>
using Column = std::array<T, product_rows>;

/// The numbers of a register, lane after lane. For a tile, that is row after row.
template <typename Value>
void read_numbers(const u32* cells, Number number, Value* values) {
  const auto each = [&]<typename Element>(Element, auto convert) {
    std::array<Element, warp_size * sizeof(u32) / sizeof(Element)> elements;
    std::memcpy(elements.data(), cells, sizeof elements);
    std::ranges::transform(elements, values, convert);
  };
  if constexpr (std::is_integral_v<Value>) {
    const auto whole = [](auto element) -> Value { return element; };
    if (number == Number::s8) return each(s8{}, whole);
    return number == Number::u8 ? each(u8{}, whole) : each(s32{}, whole);
  } else if (number == Number::f16) {
    each(u16{}, [](u32 bits) { return float_from_half(bits); });
  } else if (number == Number::bf16) {
    each(u16{}, [](u32 bits) { return float_from_brain(bits); });
  } else {
    const u32 kept = number == Number::tf32 ? ~0U << 13 : ~0U;
    each(u32{}, [kept](u32 word) { return std::bit_cast<float>(word & kept); });
  }
}

/// A subnormal number counts as large as the smallest normal one of its type.
int exponent_of(float value, Number number) {
  const int own = static_cast<int>(std::bit_cast<u32>(value) >> 23 & 0xff) - 127;
  const int finite = std::max(own, number == Number::f16 ? -14 : -126);
  return own == 128 ? wild_exponent : value == 0 ? no_exponent : finite;
}

template <typename Real>
Real power_of_two(int exponent) {
  if constexpr (std::is_same_v<Real, float>) {
    return std::bit_cast<float>(static_cast<u32>(std::clamp(exponent, -126, 127) + 127) << 23);
  } else {
    return std::bit_cast<double>(static_cast<u64>(std::clamp(exponent, -1022, 1023) + 1023) << 52);
  }
}

float cut_to_float(double value) {
  const auto nearest = static_cast<float>(value);
  const bool too_far = std::fabs(nearest) > std::fabs(value) && std::fabs(value) < 0x1p128;
  return std::bit_cast<float>(std::bit_cast<u32>(nearest) - (too_far ? 1 : 0));
}

/// A's 16 rows, ready to meet one column of B after another. A product of halves is exact as a
/// float, and the other types need the range of a double.
template <typename Real>
class RealRows {
 public:
  using Value = float;

  RealRows(const MatrixForm& form, std::span<const Column<float>> a)
      : form_(form), depth_(a.size()) {
    for (std::size_t k = 0; k < depth_; ++k) {
      for (int row = 0; row < product_rows; ++row) {
        values_[k][row] = form.negated ? -a[k][row] : a[k][row];
        exponents_[k][row] = static_cast<s16>(exponent_of(a[k][row], form.a));
      }
    }
  }

  void add_products(const float* b, Column<float>& sums) const {
    const Column<s16> tops = top_exponents(b, sums);
    Column<Real> scales;
    for (int row = 0; row < product_rows; ++row)
      scales[row] = power_of_two<Real>(kept_bits - tops[row]);
    Column<s32> units{};
    for (std::size_t k = 0; k < depth_; ++k) {
      for (int row = 0; row < product_rows; ++row) {
        const auto unit = static_cast<s32>(values_[k][row] * b[k] * scales[row]);
        units[row] = static_cast<s32>(static_cast<u32>(units[row]) + unit);
      }
    }
    Column<double> totals;
    for (int row = 0; row < product_rows; ++row) {
      const double old = std::trunc(sums[row] * power_of_two<double>(kept_bits - tops[row]));
      totals[row] = (units[row] + old) * power_of_two<double>(tops[row] - kept_bits);
    }
    if (std::ranges::max(tops) > wild_exponent / 2) add_wild_rows(b, sums, tops, totals);
    if (form_.sum == Number::f32) {
      std::ranges::transform(totals, sums.begin(), cut_to_float);
    } else {
      std::ranges::transform(totals, sums.begin(), [](double total) {
        return float_from_half(half_from_double(total, false));
      });
    }
    for (float& sum : sums) sum += 0.0F;  // No sum is -0.
  }

 private:
  Column<s16> top_exponents(const float* b, const Column<float>& sums) const {
    Column<s16> tops;
    for (int row = 0; row < product_rows; ++row)
      tops[row] = static_cast<s16>(std::max(exponent_of(sums[row], form_.sum), least_exponent));
    std::array<s16, product_rows> of_b;
    for (std::size_t k = 0; k < of_b.size(); ++k)
      of_b[k] = static_cast<s16>(exponent_of(b[k], form_.b));
    for (std::size_t k = 0; k < depth_; ++k) {
      for (int row = 0; row < product_rows; ++row)
        tops[row] = std::max(tops[row], static_cast<s16>(exponents_[k][row] + of_b[k]));
    }
    return tops;
  }

  void add_wild_rows(const float* b, const Column<float>& sums, const Column<s16>& tops,
                     Column<double>& totals) const {
    for (int row = 0; row < product_rows; ++row) {
      if (tops[row] <= wild_exponent / 2) continue;
      totals[row] = sums[row];
      for (std::size_t k = 0; k < depth_; ++k) totals[row] += double{values_[k][row]} * b[k];
    }
  }

  const MatrixForm& form_;
  std::size_t depth_;
  std::array<Column<Real>, product_rows> values_;
  std::array<Column<s16>, product_rows> exponents_;
};

class IntegerRows {
 public:
  using Value = s32;

  IntegerRows(const MatrixForm& form, std::span<const Column<s32>> a) : form_(form), a_(a) {}

  void add_products(const s32* b, Column<s32>& sums) const {
    Column<s32> products{};
    for (std::size_t k = 0; k < a_.size(); ++k) {
      for (int row = 0; row < product_rows; ++row) products[row] += a_[k][row] * b[k];
    }
    using Limits = std::numeric_limits<s32>;
    for (int row = 0; row < product_rows; ++row) {
      const s64 total = s64{sums[row]} + products[row];
      sums[row] = static_cast<s32>(
          form_.saturates ? std::clamp<s64>(total, Limits::min(), Limits::max()) : total);
    }
  }

 private:
  const MatrixForm& form_;
  std::span<const Column<s32>> a_;
};

/// 16 by 8 sums, as their registers hold them and by column.
template <typename Value>
class SumTile {
 public:
  /// Calls `pair` with each column and row, and the place of that sum among the registers' numbers.
  template <typename Pair>
  static void for_each_sum(Number number, Pair pair) {
    const auto with_steps = [&](auto of_lane, auto of_neighbour) {
      for (int column = 0; column < tile_rows; ++column) {
        for (int row = 0; row < product_rows; ++row) {
          const int lane = row % tile_rows * tile_row_words + column / 2;
          pair(column, row,
               row / tile_rows * 2 * warp_size + lane * of_lane + column % 2 * of_neighbour);
        }
      }
    };
    if (number == Number::f16)
      return with_steps(std::integral_constant<int, 2>{}, std::integral_constant<int, 1>{});
    with_steps(std::integral_constant<int, 1>{}, std::integral_constant<int, warp_size>{});
  }

  void read(Number number, InputRows registers) {
    std::array<Value, count> values;
    for (std::size_t at = 0; at < registers.size(); ++at)
      read_numbers(registers[at], number, &values[at * count / registers.size()]);
    for_each_sum(number, [&](int column, int row, int at) { columns[column][row] = values[at]; });
  }

  void write(Number number, OutputRows registers) const {
    std::array<Value, count> values;
    for_each_sum(number, [&](int column, int row, int at) { values[at] = columns[column][row]; });
    for (std::size_t at = 0; at < registers.size(); ++at) {
      if (number != Number::f16) {
        std::transform(&values[at * warp_size], &values[at * warp_size] + warp_size, registers[at],
                       [](Value value) { return to_cell(value); });
        continue;
      }
      for (int lane = 0; lane < warp_size; ++lane) {
        const Value* const pair = &values[2 * (at * warp_size + lane)];
        registers[at][lane] =
            half_from_double(pair[0], false) | u32{half_from_double(pair[1], false)} << 16;
      }
    }
  }

  std::array<Column<Value>, tile_rows> columns;

 private:
  static constexpr std::size_t count = std::size_t{product_rows} * tile_rows;
};

template <typename Rows>
void multiply_with(const MatrixForm& form, InputRows inputs, OutputRows outputs) {
  using Value = typename Rows::Value;
  const int width = tile_row_bytes / bytes_of(form.a);  // Of a tile, in numbers.
  const std::size_t each = form.sum_registers();
  std::array<Value, std::size_t{tile_rows} * tile_row_bytes> tile;
  const auto take_tile = [&](Number number) {
    read_numbers(inputs.front(), number, tile.data());
    inputs = inputs.subspan(1);
  };

  std::array<Column<Value>, greatest_depth> a;
  for (int at = 0; at < 2 * form.k_tiles; ++at) {
    take_tile(form.a);
    for (int k = 0; k < width; ++k) {
      for (int row = 0; row < tile_rows; ++row)
        a[at / 2 * width + k][at % 2 * tile_rows + row] = tile[row * width + k];
    }
  }
  const Rows rows(form, std::span(a).first(form.depth()));
  const InputRows old_sums = inputs.subspan(std::size_t{form.k_tiles} * form.n_tiles);
  const bool adds = inputs.back()[0] != 0;

  std::array<SumTile<Value>, most_product_tiles> sums;
  std::array<std::array<Value, greatest_depth>, tile_rows> b{};
  for (std::size_t at = 0; at < form.n_tiles; ++at) {
    for (int step = 0; step < form.k_tiles; ++step) {
      take_tile(form.b);
      for (int column = 0; column < tile_rows; ++column)
        std::copy_n(&tile[column * width], width, &b[column][step * width]);
    }
    adds ? sums[at].read(form.sum, old_sums.subspan(at * each, each)) : sums[at].columns.fill({});
    for (int column = 0; column < tile_rows; ++column)
      rows.add_products(b[column].data(), sums[at].columns[column]);
  }
  for (std::size_t at = 0; at < form.n_tiles; ++at)
    sums[at].write(form.sum, outputs.subspan(at * each, each));
}

}  // namespace

void multiply_tiles(const MatrixForm& form, InputRows inputs, OutputRows outputs) {
  if (form.sum == Number::s32) return multiply_with<IntegerRows>(form, inputs, outputs);
  if (form.a == Number::f16) return multiply_with<RealRows<float>>(form, inputs, outputs);
  multiply_with<RealRows<double>>(form, inputs, outputs);
}

}  // namespace warplab::sim
