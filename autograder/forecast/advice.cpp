#include "forecast/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "forecast/constants.hpp"
#include "model/figures.hpp"
#include "model/text.hpp"

namespace warplab::forecast {
namespace {

constexpr double least_gain = 0.03;

constexpr std::string_view loads_first =
    "Give a thread its elements a block's width apart, or as vectors, and load them all before "
    "the first is used or stored.";

/// What a change would take off each unit's time, and off the time in which warps only wait.
struct Relief {
  std::map<Limit, double> busy_ns;
  double waiting_ns = 0;
};

bool is_in(const Tally& tally, Pattern::Memory memory, Step::Kind kind) {
  return tally.memory == memory && tally.kind == kind;
}

std::string_view verb_of(const Tally& tally) {
  return tally.kind == Step::load ? "load" : tally.kind == Step::store ? "store" : "atomic";
}

class Adviser {
 public:
  Adviser(const Subject& subject, const Diagnosis& diagnosis)
      : subject_(subject),
        diagnosis_(diagnosis),
        launch_(subject.launch),
        speeds_(*subject.gpu.speeds) {}

  std::vector<Finding> run() {
    for (const Tally& line : lines()) {
      if (line.memory == Pattern::shared) on_banks(line);
      if (line.memory == Pattern::constant) on_constants(line);
      if (line.memory == Pattern::global && line.kind != Step::atomic) on_sectors(line);
    }
    on_local_memory();
    on_atomics();
    // What is left is the kernel's design, which is worth changing only once its accesses are
    // sound.
    if (std::ranges::none_of(advice_, [](const Finding& it) { return it.gain > 0.3; })) {
      if (!on_reuse()) on_instructions();
      on_waiting();
      on_device_memory();
    }
    on_grid();
    std::ranges::stable_sort(advice_, std::greater{}, &Finding::gain);
    return advice_;
  }

 private:
  /// The tallies of each source line together.
  [[nodiscard]] std::vector<Tally> lines() const {
    std::map<std::tuple<SourceLine, Pattern::Memory, Step::Kind>, Tally> sums;
    for (const Tally& tally : launch_.work.tallies) {
      const auto [sum, is_new] =
          sums.try_emplace({subject_.line_of(tally.source), tally.memory, tally.kind}, tally);
      if (!is_new) sum->second += tally;
    }
    std::vector<Tally> lines;
    lines.reserve(sums.size());
    for (const auto& [key, sum] : sums) lines.push_back(sum);
    return lines;
  }

  [[nodiscard]] double each_ns(double cycles) const {
    return cycles / launch_.multiprocessors / speeds_.clock_ghz;
  }
  [[nodiscard]] double busiest_ns() const { return std::ranges::max(launch_.busy_ns); }

  /// Time that a unit is spared counts in full if it is always busy, and for little if it is idle.
  /// No change gets past the unit that is then the busiest.
  [[nodiscard]] double gain_of(const Relief& relief) const {
    double ns = launch_.ns - relief.waiting_ns;
    std::array<double, limit_count> busy = launch_.busy_ns;
    for (const auto& [unit, spared] : relief.busy_ns) {
      double& own = busy[static_cast<std::size_t>(unit)];
      const double part = std::min(spared / std::max(own, 1.0), 1.0);
      ns *= 1 - part * std::pow(own / launch_.ns, 2);
      own -= part * own;
    }
    return subject_.part_of_whole(launch_.ns - std::max(ns, std::ranges::max(busy)));
  }

  void offer(Kind kind, const SourceLine& where, std::string message, std::string suggestion,
             double gain) {
    if (gain < least_gain) return;
    advice_.push_back({.kind = kind,
                       .where = where,
                       .message = std::move(message),
                       .suggestion = std::move(suggestion),
                       .advice = true,
                       .gain = gain});
  }

  void on_banks(const Tally& line) {
    if (line.cycles < 1.2 * line.ideal_cycles) return;
    offer(Kind::bank_conflict, subject_.line_of(line.source),
          fmt::format("shared {}s take {} a request, where {:.2g} would do", verb_of(line),
                      counted(line.cycles / line.requests, "wavefront"),
                      line.ideal_cycles / line.requests),
          line.kind == Step::atomic
              ? "Lanes that update one word, or one bank, take turns. Give each lane a copy of its "
                "own to update, in its own bank."
              : "Change the index or the layout so that the lanes of a request fall on different "
                "banks. A spare word in each row often does it.",
          gain_of({{{Limit::l1, each_ns(line.cycles - line.ideal_cycles)}}}));
  }

  void on_constants(const Tally& line) {
    offer(Kind::constant_scatter, subject_.line_of(line.source),
          fmt::format("the lanes of a constant load read {:.2g} addresses, one after another",
                      line.cycles / line.requests),
          "Constant memory suits a value that all lanes share. Keep a table that they index in "
          "shared memory.",
          gain_of({{{Limit::l1, each_ns(cycles_a_constant * (line.cycles - line.ideal_cycles))}}}));
  }

  void on_sectors(const Tally& line) {
    const bool loads = line.kind == Step::load;
    const double fewest_lines =
        std::max(line.requests, line.ideal_sectors * sector_bytes / cache_line_bytes);
    const bool wastes_sectors = line.sectors >= 1.5 * line.ideal_sectors;
    if (!wastes_sectors && line.lines < 2.5 * fewest_lines) return;
    const double all = subject_.sum(
        [&](const Tally& it) { return is_in(it, Pattern::global, line.kind) ? it.sectors : 0; });
    const double wasted =
        std::max(1 - line.ideal_sectors / line.sectors, 1 - fewest_lines / line.lines) *
        line.sectors / all;
    const bool crowds_l2 = subject_.l2_ns(loads) >= subject_.l2_ns(!loads);
    offer(Kind::uncoalesced, subject_.line_of(line.source),
          wastes_sectors
              ? fmt::format("global {}s take {} a request, where {:.2g} would do", verb_of(line),
                            counted(line.sectors / line.requests, "sector"),
                            line.ideal_sectors / line.requests)
              : fmt::format("a global {} spans {} of 128 bytes on average", verb_of(line),
                            counted(line.lines / line.requests, "line")),
          "Coalesce it: let neighbouring lanes touch neighbouring addresses. `threadIdx.x` goes "
          "along a row, in a block that is 32 or more threads wide.",
          gain_of({{{Limit::l1, each_ns(line.cycles - line.ideal_cycles)},
                    {Limit::l2, crowds_l2 ? wasted * subject_.busy_ns(Limit::l2) : 0},
                    {Limit::dram,
                     wasted * (launch_.scattered_ns + (loads ? 0 : launch_.part_sectors_ns))}}}));
  }

  void on_local_memory() {
    const auto local = [](double Tally::*count) {
      return [count](const Tally& it) { return it.memory == Pattern::local ? it.*count : 0; };
    };
    const double sectors = subject_.sum(local(&Tally::sectors));
    if (sectors == 0) return;
    const bool spills = subject_.resources.spill_bytes > 0;
    const double part = sectors / subject_.sum([](const Tally& it) { return it.sectors; });
    offer(Kind::local_memory,
          subject_.line_of(spills ? -1
                                  : subject_
                                        .top([](const Tally& it) {
                                          return is_in(it, Pattern::local, Step::load) ? it.sectors
                                                                                       : 0;
                                        })
                                        .source),
          fmt::format(
              "{} in local memory, which makes {:.0f}% of the sectors that the kernel asks for",
              spills ? "the kernel lacks registers, so it keeps values" : "a thread's own array is",
              100 * part),
          spills ? "Keep fewer values alive at once, or loosen its launch bounds."
                 : "An array stays in registers only if every index is known when compiling. If "
                   "the index comes from the data, keep the array in shared memory.",
          gain_of({{{Limit::l1, each_ns(subject_.sum(local(&Tally::cycles)))},
                    {Limit::l2, part * subject_.busy_ns(Limit::l2)}}}));
  }

  void on_atomics() {
    const Work& work = launch_.work;
    if (work.locked_sections > 1) {
      offer(Kind::technique, subject_.line_of(work.common_source),
            "only one warp of the whole GPU can hold the lock at a time",
            "Use one atomic, such as `atomicAdd`, in place of the lock.",
            gain_of({{{Limit::atomics, subject_.busy_ns(Limit::atomics)}}}));
      return;
    }
    const double ns = work.common_turns * speeds_.atomic_ns;
    const double gain =
        gain_of({{{Limit::atomics, subject_.busy_ns(Limit::atomics)}}, launch_.atomics_after_ns});
    const double blocks = real(subject_.sample.grid.count());
    const auto atomics = [&](const Tally& it) {
      return it.source == work.common_source ? it.requests : 0;
    };
    const double warps = std::ceil(real(subject_.sample.block.count()) / warp_size);
    if (warps > 1 && subject_.sum(atomics) >= blocks * warps &&
        work.common_turns < 2 * subject_.sum(atomics)) {
      offer(Kind::technique, subject_.line_of(work.common_source),
            fmt::format("every warp makes atomics on the same few bytes, which take {} in turn",
                        duration_text(ns / 1e6)),
            "Combine a block's results first, with shuffles and in shared memory, and let one "
            "thread update global memory.",
            gain);
      return;
    }
    // Under a tenth of the memory's time, they hide behind it.
    const double times = std::exp2(std::ceil(
        std::log2(std::max(2.0, 10 * ns / std::max(subject_.busy_ns(Limit::dram), 1.0)))));
    offer(Kind::few_bytes_in_flight, subject_.main_load(),
          fmt::format("each block loads only {} and then makes an atomic on the same few bytes. In "
                      "turn, those take {}",
                      bytes_text(std::llround(subject_.sample.dram.footprint / blocks)),
                      duration_text(ns / 1e6)),
          fmt::format("Let each block take {:.0f} times as much. {}", std::min(times, 64.0),
                      loads_first),
          gain);
  }

  void on_grid() {
    const auto blocks = static_cast<double>(subject_.sample.grid.count());
    const SourceLine load = subject_.main_load();
    // A problem that fits in the cache is a trial run, and says little of the grid in real use.
    const bool is_trial = subject_.sample.dram.footprint < subject_.gpu.l2_bytes / 2.0;
    if (diagnosis_.limit == Limit::imbalance && (!is_trial || advice_.empty())) {
      const double idle = std::max(1 - 1.0 * launch_.multiprocessors / subject_.gpu.multiprocessors,
                                   launch_.tail_ns / launch_.ns);
      offer(Kind::few_bytes_in_flight, load,
            launch_.tail_ns > 0 ? "one block has far more to do than the rest"
                                : fmt::format("only {} of the {} multiprocessors get a block",
                                              blocks, subject_.gpu.multiprocessors),
            "Cut the work into more blocks, of equal size. A GPU needs several for each "
            "multiprocessor, so a small problem cannot keep it busy.",
            std::min(idle, 1 - subject_.busy_ns(Limit::dram) / launch_.ns) *
                subject_.part_of_whole(launch_.ns));
    }
    offer(Kind::few_bytes_in_flight, load,
          fmt::format("each of the {} blocks has so little to do that starting them takes {}",
                      grouped(subject_.sample.grid.count()),
                      duration_text(subject_.busy_ns(Limit::launches) / 1e6)),
          fmt::format("Give each block more: 256 threads, and 16 bytes or more for each thread. {}",
                      loads_first),
          diagnosis_.limit == Limit::launches
              ? gain_of({{{Limit::launches, subject_.busy_ns(Limit::launches)}}})
              : 0);
    const int launches = subject_.sample.launches;
    offer(Kind::technique, subject_.line_of(-1),
          fmt::format("the kernel is launched {} times, and the GPU drains after each", launches),
          "If the launches do not need each other's results, make them one, with a larger grid.",
          (launches - 1) * (speeds_.next_launch_ns + std::min(launch_.latency_ns, launch_.ns)) /
              subject_.whole_ns());
  }

  /// For a kernel that uses each byte many times, as a matrix product does. Each step keeps the
  /// reused values one level nearer to the arithmetic.
  bool on_reuse() {
    constexpr double much_reuse = 4;
    const auto loaded = [](Pattern::Memory memory, double Tally::*count) {
      return [=](const Tally& it) { return is_in(it, memory, Step::load) ? it.*count : 0; };
    };
    const double global = subject_.sum(loaded(Pattern::global, &Tally::bytes));
    const double shared = subject_.sum(loaded(Pattern::shared, &Tally::bytes));
    const double once = std::max(launch_.dram_read, subject_.sample.dram.footprint);
    if (global + shared < much_reuse * once || subject_.flops() < much_reuse * once / 4)
      return false;
    const double l1 = subject_.busy_ns(Limit::l1);
    if (l1 < 0.8 * busiest_ns()) return false;
    const double most =
        1 - std::max(subject_.busy_ns(Limit::dram), subject_.flops() / speeds_.gflops) / launch_.ns;
    const auto gain = [&](double part) {
      return std::min(most, part * l1 / launch_.ns) * subject_.part_of_whole(launch_.ns);
    };
    const double words = shared / bank_bytes / (subject_.flops() / 2);
    const SourceLine shared_load =
        subject_.line_of(subject_.top(loaded(Pattern::shared, &Tally::bytes)).source);
    if (global > shared) {
      offer(Kind::technique, subject_.main_load(),
            fmt::format("the threads load each byte of global memory {:.0f} times", global / once),
            "Load it once for a block: stage a tile in shared memory, or keep what a thread needs "
            "again in registers.",
            gain(0.4));
    } else if (words > 0.5) {
      offer(
          Kind::technique, shared_load,
          fmt::format("a thread loads {:.2g} words of shared memory for each multiply-add", words),
          words > 1.5 ? "Let each thread compute several results, such as a column of 8, and keep "
                        "the value that they have in common in a register."
                      : "Let each thread compute a square tile of results in registers. For 8 x 8, "
                        "16 loads serve 64 multiply-adds.",
          gain(0.5));
    } else if (const Tally narrow = subject_.top(loaded(Pattern::global, &Tally::requests));
               narrow.width < 16) {
      offer(Kind::narrow_access, subject_.line_of(narrow.source),
            fmt::format("each load moves only {} bytes a lane", narrow.width),
            "Use vector loads, such as `float4`, from global memory. Lay the tiles out so that a "
            "thread's values are neighbours in shared memory too.",
            gain(0.25));
    }
    return true;
  }

  void on_instructions() {
    if (diagnosis_.limit != Limit::instructions && diagnosis_.limit != Limit::l1) return;
    const double half = gain_of({{{Limit::instructions, subject_.busy_ns(Limit::instructions) / 2},
                                  {Limit::l1, subject_.busy_ns(Limit::l1) / 2}}});
    const Tally top = subject_.top(
        [](const Tally& it) { return it.memory == Pattern::global ? it.requests : 0; });
    if (top.requests != 0 && top.width < bank_bytes) {
      offer(Kind::narrow_access, subject_.line_of(top.source),
            fmt::format("each global {} moves only {} a lane", verb_of(top),
                        counted(top.width, "byte")),
            "An instruction costs the same whatever its width. Let each lane move 4 bytes or more, "
            "and work on them together.",
            half);
    } else if (diagnosis_.limit == Limit::l1) {
      if (!advice_.empty()) return;
      offer(Kind::technique, diagnosis_.where,
            fmt::format("each word of the data takes {:.2g} accesses of shared memory or L1",
                        subject_.sum([](const Tally& it) { return it.bytes; }) /
                            std::max(subject_.sample.dram.footprint, 1.0)),
            "Keep more in registers: let each thread work through several elements by itself, and "
            "combine lanes with shuffles.",
            half);
    } else {
      offer(Kind::technique, diagnosis_.where,
            fmt::format(
                "the kernel runs {:.3g} instructions a lane for each word of the data, and this "
                "line has the most",
                launch_.work.instructions * warp_size * bank_bytes /
                    std::max(subject_.sample.dram.footprint, 1.0)),
            subject_.active_lanes() < warp_size / 2.0
                ? "Most lanes idle, and an instruction costs the same with one lane as with 32. "
                  "Give all lanes of a warp the same work."
                : "Let each thread take several elements, so that they share the work on indices "
                  "and sums. A division by a variable takes dozens of instructions.",
            half);
    }
  }

  [[nodiscard]] std::string way_to_more_warps() const {
    switch (launch_.occupancy.limit) {
      case OccupancyLimit::registers:
        return fmt::format(
            "Its {} registers let few warps fit: keep fewer values at once, or use smaller blocks.",
            subject_.resources.registers);
      case OccupancyLimit::shared:
        return "Use less shared memory for each thread, so that more blocks fit.";
      case OccupancyLimit::blocks: return "Use blocks of 128 threads or more.";
      case OccupancyLimit::grid:
        return "Launch more blocks: size the grid to the data, or with an occupancy query.";
      default: return "Use blocks of 256 threads, which fill a multiprocessor evenly.";
    }
  }

  void on_look_back(double gain) {
    offer(
        Kind::few_bytes_in_flight, subject_.main_load(),
        fmt::format(
            "a block loads {}, and then waits for the blocks before it",
            bytes_text(std::llround(launch_.dram_read / real(subject_.sample.grid.count())))),
        launch_.look_back.chained ? "Publish the block's own sum before it waits, so that later "
                                    "blocks can add that and look further back."
        : launch_.look_back.window < warp_size
            ? "Look back with a whole warp, 32 flags at once, and give each block a larger tile."
            : fmt::format("Double the tile, so that there are half as many waits. {}", loads_first),
        gain);
  }

  void on_waiting() {
    if (diagnosis_.limit != Limit::latency && diagnosis_.limit != Limit::dram) return;
    // One step seldom ends all the waiting.
    const double gain = gain_of({{}, 0.6 * (launch_.ns - busiest_ns())});
    if (waits_for_blocks(subject_)) return on_look_back(gain);
    const double batch = std::round(launch_.work.bytes_in_a_batch);
    std::string message =
        fmt::format("a thread has {} of loads under way at a time", counted(batch, "byte"));
    // Loads that the cache serves keep no bytes of device memory in flight.
    const double fresh = batch * launch_.dram_read / std::max(subject_.sum(global_load_bytes), 1.0);
    if (fresh >= 1 && fresh < batch / 2)
      message += fmt::format(", and only {:.0f} are from device memory", fresh);
    std::string suggestion = fmt::format(
        "Let each thread take {:.0f} times as many elements at a time. {}",
        std::exp2(std::ceil(std::log2(std::clamp(14 / fresh, 2.0, 16.0)))), loads_first);
    if (launch_.at_barriers > 0.3) {
      message +=
          fmt::format(", and spends {:.0f}% of its time at barriers", 100 * launch_.at_barriers);
      suggestion += " Then the barriers come less often too.";
    }
    if (subject_.occupancy() < 0.6) {
      message += fmt::format(". Occupancy is {:.0f}%", 100 * subject_.occupancy());
      suggestion = way_to_more_warps() +
                   (streams_from_memory(subject_) ? " Or l" + suggestion.substr(1) : "");
    }
    offer(Kind::few_bytes_in_flight, subject_.main_load(), message, suggestion, gain);
  }

  void on_device_memory() {
    if (std::ranges::count(advice_, Kind::uncoalesced, &Finding::kind) != 0) return;
    const auto stored = [](const Tally& it) {
      return is_in(it, Pattern::global, Step::store) ? it.bytes : 0;
    };
    const SourceLine store = subject_.line_of(subject_.top(stored).source);
    const auto gain = [&](double ns) { return gain_of({{{Limit::dram, ns}}}); };
    offer(Kind::technique, store,
          "the bytes reach device memory in runs of 128 bytes or less, which it is slow at",
          "Make a block's tile larger both ways, such as 64 x 64, so that it reads and writes 256 "
          "bytes or more of each row.",
          gain(launch_.scattered_ns));
    offer(Kind::uncoalesced, store,
          "warps store parts of sectors, so the L2 cache must fetch the rest of each",
          "Let each warp's stores start at a multiple of 32 bytes, and leave no gaps.",
          gain(launch_.part_sectors_ns));
    if (subject_.sample.dram.unordered > 0.5) return;  // The task decides that.
    offer(Kind::technique, store,
          "blocks run for so long that they drift apart, and device memory gets their stores out "
          "of order",
          "Launch a block for each small tile, in place of a few blocks that loop over many.",
          gain(launch_.disorder_ns));
  }

  const Subject& subject_;
  const Diagnosis& diagnosis_;
  const LaunchForecast& launch_;
  const Speeds& speeds_;
  std::vector<Finding> advice_;
};

}  // namespace

std::vector<Finding> advise(const Subject& subject, const Diagnosis& diagnosis) {
  return Adviser(subject, diagnosis).run();
}

}  // namespace warplab::forecast
