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

/// The lines of the author's files, by the numbers that the PTX has for those.
using OwnLines = std::map<int, std::vector<Span>>;

OwnLines own_lines(const ptx::Module& module, const Source& source) {
  OwnLines files;
  for (const auto& [number, path] : module.files) {
    const auto file = source.files.find(std::filesystem::path(path).filename());
    if (file == source.files.end()) continue;
    const auto [begin, end] = file->second;
    std::vector<Span>& lines = files[number];
    for (std::size_t at = begin; at < end; at = lines.back().end + 1)
      lines.push_back({at, std::min(source.text.find('\n', at), end)});
  }
  return files;
}

/// The innermost of those lines that an instruction comes from.
std::optional<Span> own_line(const ptx::Module& module, int location, const OwnLines& files) {
  for (int depth = 0; location >= 0 && depth <= deepest_intrinsic; ++depth) {
    const ptx::Location& place = module.locations[location];
    const auto file = files.find(place.file);
    if (file != files.end() && place.line > 0 && place.line <= std::ssize(file->second))
      return file->second[place.line - 1];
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

Traits module_traits(const ptx::Module& module, const OwnLines& files) {
  Traits traits;
  for (const auto& [name, function] : module.functions) {
    // Labels without the numbers outlast a change of block size.
    for (const bool numbers : {true, false}) {
      Labels labels(function.instructions.size());
      for (int round = 1; round <= labelling_rounds; ++round) {
        labels = next_labels(function, labels, numbers);
        for (std::size_t at = 0; at < labels.size(); ++at) {
          if (const auto line = own_line(module, function.instructions[at].location, files))
            traits.push_back({labels[at], *line});
        }
      }
    }
  }
  return traits;
}

}  // namespace

Traits ptx_traits(std::string_view ptx, const Source& source) try {
  const ptx::Module module = ptx::read(ptx);
  return module_traits(module, own_lines(module, source));
} catch (const ptx::SyntaxError&) {
  return {};  // The source is still compared.
}

}  // namespace warplab::likeness
