// Weisfeiler and Lehman's labelling, on the flow of values: in each round, an instruction's label
// takes in the labels of the instructions that write its operands.
#include <algorithm>
#include <filesystem>
#include <optional>

#include "likeness/traits.hpp"
#include "ptx/reader.hpp"

namespace warplab::likeness {
namespace {

constexpr int labelling_rounds = 3;

/// An intrinsic such as `atomicAdd` is inlined through this many headers. What lies deeper is a
/// library's own code, which all who call it share.
constexpr int deepest_intrinsic = 2;

using Labels = std::vector<std::uint64_t>;

std::vector<Span> lines_of(std::string_view source) {
  std::vector<Span> lines;
  for (std::size_t at = 0; at < source.size(); at = lines.back().end + 1)
    lines.push_back({at, std::min(source.find('\n', at), source.size())});
  return lines;
}

/// The innermost line of `file`, counted from 1, that an instruction comes from.
std::optional<std::size_t> own_line(const ptx::Module& module, int location, int file) {
  for (int depth = 0; location >= 0 && depth <= deepest_intrinsic; ++depth) {
    const ptx::Location& place = module.locations[location];
    if (place.file == file && place.line > 0) return place.line;
    location = place.inlined_at;
  }
  return std::nullopt;
}

/// Such an instruction's first operand is where its result goes.
bool has_result(const ptx::Instruction& instruction) {
  if (instruction.operands.empty()) return false;
  const ptx::Operand::Kind kind = instruction.operands[0].kind;
  return kind == ptx::Operand::reg || kind == ptx::Operand::list;
}

/// A register may be written in several places, and their order must not matter.
void note_writer(const ptx::Operand& result, std::uint64_t label, Labels& registers) {
  if (result.kind == ptx::Operand::reg) registers.at(result.index) += label;
  for (const ptx::Operand& part : result.parts) note_writer(part, label, registers);
}

std::uint64_t operand_label(const ptx::Operand& operand, const Labels& registers, bool numbers) {
  if (operand.kind == ptx::Operand::reg) return registers.at(operand.index);
  // Of all names, only those of special registers are not the author's.
  std::uint64_t label = operand.name.starts_with('%') ? hash_of(operand.name) : 0;
  for (const ptx::Operand& part : operand.parts) label += operand_label(part, registers, numbers);
  return mixed(label, numbers ? operand.value : 0);
}

Labels next_labels(const ptx::Function& function, const Labels& labels, bool numbers) {
  Labels registers(function.registers.size());
  for (std::size_t at = 0; at < labels.size(); ++at) {
    const ptx::Instruction& instruction = function.instructions[at];
    if (has_result(instruction)) note_writer(instruction.operands[0], labels[at], registers);
  }
  Labels next;
  for (const ptx::Instruction& instruction : function.instructions) {
    std::uint64_t inputs =
        instruction.guard ? operand_label(*instruction.guard, registers, numbers) : 0;
    for (std::size_t at = has_result(instruction) ? 1 : 0; at < instruction.operands.size(); ++at)
      inputs += operand_label(instruction.operands[at], registers, numbers);
    next.push_back(mixed(hash_of(instruction.spelling()), inputs));
  }
  return next;
}

Traits module_traits(const ptx::Module& module, int file, const std::vector<Span>& lines) {
  Traits traits;
  for (const auto& [name, function] : module.functions) {
    // Labels without the numbers outlast a change of block size.
    for (const bool numbers : {true, false}) {
      Labels labels(function.instructions.size());
      for (int round = 1; round <= labelling_rounds; ++round) {
        labels = next_labels(function, labels, numbers);
        for (std::size_t at = 0; at < labels.size(); ++at) {
          const auto line = own_line(module, function.instructions[at].location, file);
          if (line && *line <= lines.size()) traits.push_back({labels[at], lines[*line - 1]});
        }
      }
    }
  }
  return traits;
}

}  // namespace

Traits ptx_traits(std::string_view ptx, std::string_view file_name, std::string_view source) {
  try {
    const ptx::Module module = ptx::read(ptx);
    for (const auto& [file, path] : module.files) {
      if (std::filesystem::path(path).filename() == file_name)
        return module_traits(module, file, lines_of(source));
    }
  } catch (const ptx::SyntaxError&) {
    // The source is still compared.
  }
  return {};
}

}  // namespace warplab::likeness
