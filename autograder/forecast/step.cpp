#include "forecast/step.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "forecast/code_graph.hpp"
#include "forecast/constants.hpp"

namespace warplab::forecast {
namespace {

/// Other warps get a turn between two steps.
constexpr int most_instructions = 24;

struct Use {
  Pipe pipe = Pipe::issue;
  int cycles = 0;
};

/// How many cycles a scheduler's unit takes over a warp, if the card makes so many GFLOP/s.
int cycles_at(double gflops, const Machine& machine) {
  const double one_a_cycle =
      2.0 * warp_size * schedulers * machine.multiprocessors * machine.speeds->clock_ghz;
  return static_cast<int>(
      std::clamp(std::exp2(std::round(std::log2(one_a_cycle / gflops))), 1.0, 64.0));
}

Use use_of(const MachineInstruction& instruction, const Machine& machine) {
  static const std::set<std::string> floats{"FFMA", "FMUL", "FADD", "HFMA2", "HMUL2", "HADD2"};
  static const std::set<std::string> doubles{"DFMA", "DMUL", "DADD", "DSETP"};
  static const std::set<std::string> special{"MUFU", "I2F", "F2I",  "F2F",
                                             "FRND", "FLO", "POPC", "BREV"};
  static const std::set<std::string> integers{
      "IADD3", "IADD", "LOP3",   "PLOP3",     "SHF",  "LEA",   "ISETP", "FSETP",
      "SEL",   "FSEL", "PRMT",   "MOV",       "IABS", "IMNMX", "FMNMX", "BMSK",
      "SGXT",  "I2FP", "VIMNMX", "VIADDMNMX", "P2R",  "R2P"};
  const std::string& opcode = instruction.opcode;
  if (integers.contains(opcode)) return {Pipe::integer, 2};
  if (floats.contains(opcode))
    return {Pipe::multiply_add, cycles_at(machine.speeds->gflops, machine)};
  if (doubles.contains(opcode))
    return {Pipe::doubles, cycles_at(machine.speeds->double_gflops, machine)};
  if (special.contains(opcode)) return {Pipe::special, 8};
  if (opcode == "IMAD" || opcode == "IDP" || opcode == "VIADD")
    return {Pipe::integer_multiply, instruction.has("WIDE") || instruction.has("HI") ? 4 : 2};
  return {};
}

Step::Kind kind_of(const MachineInstruction& instruction) {
  if (instruction.opcode == "LDGDEPBAR") return Step::copies_done;
  if (instruction.opcode == "DEPBAR") return Step::await;
  switch (effect_of(instruction)) {
    case Effect::load:
    case Effect::copy: return Step::load;
    case Effect::store: return Step::store;
    case Effect::atomic: return Step::atomic;
    case Effect::collective: return Step::shuffle;
    case Effect::barrier: return instruction.has("ARV") ? Step::arrival : Step::barrier;
    case Effect::fence: return instruction.has("CTA") ? Step::compute : Step::fence;
    default: return Step::compute;
  }
}

void end_with(Step& step, const MachineInstruction& last, Pipe pipe) {
  step.kind = kind_of(last);
  step.result = last.schedule.result;
  step.operands = last.schedule.operands;
  step.latency = pipe == Pipe::special ? special_latency : other_latency;
  step.bypasses_l1 =
      last.has("BYPASS") || (last.has("STRONG") && !last.has("SM") && !last.has("CTA"));
  if (last.target >= 0 && last.opcode != "BSSY") step.stall += branch_cycles;
  if (step.kind != Step::await) return;
  const std::size_t number = last.operands.find("0x");  // "SB0, 0x2".
  step.result = last.operands.starts_with("SB") ? last.operands[2] - '0' : 0;
  step.latency =
      number == std::string::npos ? 0 : std::stoi(last.operands.substr(number), nullptr, 16);
}

}  // namespace

std::vector<Step> steps_of(const Listing& listing, int first, int end, const Machine& machine) {
  std::vector<Step> steps;
  bool is_open = false;
  for (int at = first; at < end; ++at) {
    const MachineInstruction& instruction = listing[at];
    const Schedule& schedule = instruction.schedule;
    if (!is_open || schedule.waits != 0)
      steps.push_back({.waits = static_cast<std::uint8_t>(schedule.waits)});
    Step& step = steps.back();
    const auto [pipe, cycles] = use_of(instruction, machine);
    step.cycles[static_cast<std::size_t>(pipe)] += cycles;
    const int instructions = ++step.cycles[static_cast<std::size_t>(Pipe::issue)];
    step.lead += std::exchange(step.stall, std::max(schedule.stall, 1));
    step.last = at;
    end_with(step, instruction, pipe);
    is_open = step.kind == Step::compute && schedule.result == no_scoreboard &&
              schedule.operands == no_scoreboard && instructions < most_instructions;
  }
  return steps;
}

}  // namespace warplab::forecast
