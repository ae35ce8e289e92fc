#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "forecast/constants.hpp"
#include "forecast/offers.hpp"
#include "model/figures.hpp"
#include "model/text.hpp"

namespace warplab::forecast {
namespace {

/// The tallies of each source line together.
std::vector<Tally> lines(const Offers& offers) {
  const Subject& subject = offers.subject;
  const LaunchForecast& launch = offers.subject.launch;
  std::map<std::tuple<SourceLine, Pattern::Memory, Step::Kind>, Tally> sums;
  for (const Tally& tally : launch.work.tallies) {
    const auto [sum, is_new] =
        sums.try_emplace({subject.line_of(tally.source), tally.memory, tally.kind}, tally);
    if (!is_new) sum->second += tally;
  }
  std::vector<Tally> lines;
  lines.reserve(sums.size());
  for (const auto& [key, sum] : sums) lines.push_back(sum);
  return lines;
}

double each_ns(const Offers& offers, double cycles) {
  const LaunchForecast& launch = offers.subject.launch;
  const Speeds& speeds = *offers.subject.gpu.speeds;
  return cycles / launch.multiprocessors / speeds.clock_ghz;
}

void on_banks(Offers& offers, const Tally& line) {
  const Subject& subject = offers.subject;
  if (line.cycles < 1.2 * line.ideal_cycles) return;
  offers.offer(
      Kind::bank_conflict, subject.line_of(line.source),
      fmt::format("shared {}s take {} a request, where {:.2g} would do", verb_of(line),
                  counted(line.cycles / line.requests, "wavefront"),
                  line.ideal_cycles / line.requests),
      line.kind == Step::atomic
          ? "Lanes that update one word, or one bank, take turns. Give each lane a copy of its "
            "own to update, in its own bank."
          : "Change the index or the layout so that the lanes of a request fall on different "
            "banks. A spare word in each row often does it.",
      offers.gain_of({{{Limit::l1, each_ns(offers, line.cycles - line.ideal_cycles)}}}));
}

void on_constants(Offers& offers, const Tally& line) {
  const Subject& subject = offers.subject;
  offers.offer(
      Kind::constant_scatter, subject.line_of(line.source),
      fmt::format("the lanes of a constant load read {:.2g} addresses, one after another",
                  line.cycles / line.requests),
      "Constant memory suits a value that all lanes share. Keep a table that they index in "
      "shared memory.",
      offers.gain_of(
          {{{Limit::l1, each_ns(offers, cycles_a_constant * (line.cycles - line.ideal_cycles))}}}));
}

void on_sectors(Offers& offers, const Tally& line) {
  const Subject& subject = offers.subject;
  const LaunchForecast& launch = offers.subject.launch;
  const bool loads = line.kind == Step::load;
  const double fewest_lines =
      std::max(line.requests, line.ideal_sectors * sector_bytes / cache_line_bytes);
  const bool wastes_sectors = line.sectors >= 1.5 * line.ideal_sectors;
  if (!wastes_sectors && line.lines < 2.5 * fewest_lines) return;
  const double all = subject.sum(
      [&](const Tally& it) { return is_in(it, Pattern::global, line.kind) ? it.sectors : 0; });
  const double wasted =
      std::max(1 - line.ideal_sectors / line.sectors, 1 - fewest_lines / line.lines) *
      line.sectors / all;
  const bool crowds_l2 = subject.l2_ns(loads) >= subject.l2_ns(!loads);
  offers.offer(
      Kind::uncoalesced, subject.line_of(line.source),
      wastes_sectors ? fmt::format("global {}s take {} a request, where {:.2g} would do",
                                   verb_of(line), counted(line.sectors / line.requests, "sector"),
                                   line.ideal_sectors / line.requests)
                     : fmt::format("a global {} spans {} of 128 bytes on average", verb_of(line),
                                   counted(line.lines / line.requests, "line")),
      "Coalesce it: let neighbouring lanes touch neighbouring addresses. `threadIdx.x` goes "
      "along a row, in a block that is 32 or more threads wide.",
      offers.gain_of({{{Limit::l1, each_ns(offers, line.cycles - line.ideal_cycles)},
                       {Limit::l2, crowds_l2 ? wasted * subject.busy_ns(Limit::l2) : 0},
                       {Limit::dram,
                        wasted * (launch.scattered_ns + (loads ? 0 : launch.part_sectors_ns))}}}));
}

void on_local_memory(Offers& offers) {
  const Subject& subject = offers.subject;
  const auto local = [](double Tally::*count) {
    return [count](const Tally& it) { return it.memory == Pattern::local ? it.*count : 0; };
  };
  const double sectors = subject.sum(local(&Tally::sectors));
  if (sectors == 0) return;
  const bool spills = subject.resources.spill_bytes > 0;
  const double part = sectors / subject.sum([](const Tally& it) { return it.sectors; });
  offers.offer(
      Kind::local_memory,
      subject.line_of(spills ? -1
                             : subject
                                   .top([](const Tally& it) {
                                     return is_in(it, Pattern::local, Step::load) ? it.sectors : 0;
                                   })
                                   .source),
      fmt::format(
          "{} in local memory, which makes {:.0f}% of the sectors that the kernel asks for",
          spills ? "the kernel lacks registers, so it keeps values" : "a thread's own array is",
          100 * part),
      spills ? "Keep fewer values alive at once, or loosen its launch bounds."
             : "An array stays in registers only if every index is known when compiling. If "
               "the index comes from the data, keep the array in shared memory.",
      offers.gain_of({{{Limit::l1, each_ns(offers, subject.sum(local(&Tally::cycles)))},
                       {Limit::l2, part * subject.busy_ns(Limit::l2)}}}));
}

void on_atomics(Offers& offers) {
  const Subject& subject = offers.subject;
  const LaunchForecast& launch = offers.subject.launch;
  const Speeds& speeds = *offers.subject.gpu.speeds;
  const Work& work = launch.work;
  if (work.locked_sections > 1) {
    offers.offer(Kind::technique, subject.line_of(work.common_source),
                 "only one warp of the whole GPU can hold the lock at a time",
                 "Use one atomic, such as `atomicAdd`, in place of the lock.",
                 offers.gain_of({{{Limit::atomics, subject.busy_ns(Limit::atomics)}}}));
    return;
  }
  const double ns = work.common_turns * speeds.atomic_ns;
  const double gain = offers.gain_of(
      {{{Limit::atomics, subject.busy_ns(Limit::atomics)}}, launch.atomics_after_ns});
  const double blocks = real(subject.sample.grid.count());
  const auto atomics = [&](const Tally& it) {
    return it.source == work.common_source ? it.requests : 0;
  };
  const double warps = std::ceil(real(subject.sample.block.count()) / warp_size);
  if (warps > 1 && subject.sum(atomics) >= blocks * warps &&
      work.common_turns < 2 * subject.sum(atomics)) {
    offers.offer(
        Kind::technique, subject.line_of(work.common_source),
        fmt::format("every warp makes atomics on the same few bytes, which take {} in turn",
                    duration_text(ns / 1e6)),
        "Combine a block's results first, with shuffles and in shared memory, and let one "
        "thread update global memory.",
        gain);
    return;
  }
  // Under a tenth of the memory's time, they hide behind it.
  const double times = std::exp2(
      std::ceil(std::log2(std::max(2.0, 10 * ns / std::max(subject.busy_ns(Limit::dram), 1.0)))));
  offers.offer(
      Kind::few_bytes_in_flight, subject.main_load(),
      fmt::format("each block loads only {} and then makes an atomic on the same few bytes. In "
                  "turn, those take {}",
                  bytes_text(std::llround(subject.sample.dram.footprint / blocks)),
                  duration_text(ns / 1e6)),
      fmt::format("Let each block take {:.0f} times as much. {}", std::min(times, 64.0),
                  loads_first),
      gain);
}

void on_crowded_words(Offers& offers) {
  const Subject& subject = offers.subject;
  offers.offer(Kind::technique, subject.line_of(subject.sample.crowding.instruction),
               fmt::format("many threads make atomics on one word at once, which take {} in turn",
                           duration_text(subject.launch.crowded_ns / 1e6)),
               "Add up what a warp or a block has for one word first, with shuffles or in shared "
               "memory, and let one thread update it.",
               subject.part_of_whole(subject.launch.crowded_ns));
}

}  // namespace

void advise_on_accesses(Offers& offers) {
  for (const Tally& line : lines(offers)) {
    if (line.memory == Pattern::shared) on_banks(offers, line);
    if (line.memory == Pattern::constant) on_constants(offers, line);
    if (line.memory == Pattern::global && line.kind != Step::atomic) on_sectors(offers, line);
  }
  on_local_memory(offers);
  on_atomics(offers);
  on_crowded_words(offers);
}

}  // namespace warplab::forecast
