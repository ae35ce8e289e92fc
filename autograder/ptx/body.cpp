#include "ptx/body.hpp"

#include <array>
#include <charconv>
#include <limits>
#include <unordered_map>

#include "ptx/declaration.hpp"

namespace warplab::ptx {
namespace {

constexpr std::size_t max_scope_depth = 100;
constexpr int max_operand_depth = 4;
constexpr std::uint64_t max_int = std::numeric_limits<int>::max();

/// The names between one pair of braces.
struct Scope {
  struct Range {  // `.reg .b32 %r<16>`: a register exists from its first use.
    Type type;
    std::uint64_t count = 0;
  };

  std::unordered_map<std::string, Operand> names;
  std::unordered_map<std::string, Range> ranges;
  std::unordered_map<std::string, int> labels;
  std::vector<std::pair<int, std::string>> target_lists;
  std::size_t first_instruction = 0;
};

class BodyReader {
 public:
  BodyReader(Tokens& tokens, Function& function, std::vector<Location>& locations)
      : tokens_(tokens), function_(function), locations_(locations) {}

  void read() {
    tokens_.expect("{");
    open_scope();
    for (int index = 0; index < std::ssize(function_.variables); ++index) name_variable(index);
    while (!scopes_.empty()) read_statement();
  }

 private:
  void read_statement() {
    if (tokens_.accept("{")) return open_scope();
    if (tokens_.accept("}")) return close_scope();
    if (tokens_.accept(";")) return;
    if (tokens_.accept(".reg")) return read_registers();
    if (tokens_.accept(".loc")) return read_location();
    if (tokens_.accept(".pragma")) {
      if (tokens_.string() == "nounroll") function_.never_unrolled.push_back(next_instruction());
      return tokens_.skip_past(";");
    }
    if (at_declaration(tokens_)) {
      for (Variable& variable : read_variables(tokens_)) {
        function_.variables.push_back(std::move(variable));
        name_variable(static_cast<int>(function_.variables.size()) - 1);
      }
      return;
    }
    Instruction instruction{.line = tokens_.line()};
    if (tokens_.accept("@")) instruction.guard = read_operand(max_operand_depth);
    const std::string_view word = tokens_.word();
    if (tokens_.accept(":")) return read_label(word);
    read_instruction(word, std::move(instruction));
  }

  [[nodiscard]] int next_instruction() const {
    return static_cast<int>(function_.instructions.size());
  }

  void open_scope() {
    if (scopes_.size() == max_scope_depth) tokens_.fail("scopes are nested too deeply");
    scopes_.emplace_back().first_instruction = function_.instructions.size();
  }

  /// A label may be used before it is placed, so labels are resolved when their scope ends.
  void close_scope() {
    const Scope& scope = scopes_.back();
    for (auto at = scope.first_instruction;
         !scope.labels.empty() && at < function_.instructions.size(); ++at) {
      for (Operand& operand : function_.instructions[at].operands) {
        const auto label = scope.labels.find(operand.name);
        if (label != scope.labels.end()) operand = {.kind = Operand::label, .index = label->second};
      }
    }
    for (const auto& [list, target] : scope.target_lists) {
      if (!scope.labels.contains(target)) tokens_.fail("a branch target is not a label");
      function_.labels[list].targets.push_back(scope.labels.at(target));
    }
    scopes_.pop_back();
  }

  void name_variable(int index) {
    scopes_.back().names[function_.variables[index].name] = {.kind = Operand::variable,
                                                             .index = index};
  }

  Operand add_register(Scope& scope, const std::string& name, Type type) {
    function_.registers.push_back(type);
    return scope.names[name] = {.kind = Operand::reg,
                                .index = static_cast<int>(function_.registers.size()) - 1};
  }

  void read_registers() {
    const auto type = tokens_.at_directive() ? type_named(tokens_.peek().substr(1)) : std::nullopt;
    if (!type) tokens_.fail("expected a register's type");
    tokens_.take();
    do {
      const std::string name(tokens_.word());
      if (tokens_.accept("<")) {
        scopes_.back().ranges[name] = {*type, tokens_.count(max_int)};
        tokens_.expect(">");
      } else {
        add_register(scopes_.back(), name, *type);
      }
    } while (tokens_.accept(","));
    tokens_.expect(";");
  }

  std::array<int, 3> read_place() {
    std::array<int, 3> place{};  // File, line and column.
    for (int& number : place) number = static_cast<int>(tokens_.count(max_int));
    return place;
  }

  void read_location() {
    const auto place = read_place();
    Location location{place[0], place[1], place[2]};
    while (tokens_.accept(",")) {
      if (!tokens_.accept("inlined_at")) {
        tokens_.expect("function_name");
        tokens_.word();
        tokens_.offset();
        continue;
      }
      // It names the latest location at that place, which may itself have been inlined.
      const auto caller = read_place();
      if (!places_.contains(caller)) add_location(caller, {caller[0], caller[1], caller[2]});
      location.inlined_at = places_[caller];
    }
    const int index = add_location(place, location);
    if (location.line != 0) location_ = index;  // Line 0 is code that belongs to several lines.
    if (function_.location < 0) function_.location = location_;
  }

  int add_location(const std::array<int, 3>& place, Location location) {
    locations_.push_back(location);
    return places_[place] = static_cast<int>(locations_.size()) - 1;
  }

  void read_label(std::string_view name) {
    const int index = static_cast<int>(function_.labels.size());
    function_.labels.emplace_back().instruction = next_instruction();
    if (!scopes_.back().labels.emplace(name, index).second) tokens_.fail("a label is placed twice");
    if (tokens_.accept(".branchtargets")) {
      do {
        scopes_.back().target_lists.emplace_back(index, tokens_.word());
      } while (tokens_.accept(","));
    } else if (tokens_.accept(".callprototype") || tokens_.accept(".calltargets")) {
      tokens_.skip_past(";");
    }
  }

  void read_instruction(std::string_view spelling, Instruction instruction) {
    instruction.opcode = spelling.substr(0, spelling.find('.'));
    for (std::size_t dot = spelling.find('.'); dot != std::string_view::npos;) {
      const std::size_t start = dot + 1;
      dot = spelling.find('.', start);
      instruction.modifiers.emplace_back(spelling.substr(start, dot - start));
    }
    while (tokens_.at_directive()) instruction.modifiers.emplace_back(tokens_.take().substr(1));
    instruction.operands = read_operands(";", 0);
    instruction.location = location_;
    function_.instructions.push_back(std::move(instruction));
  }

  std::vector<Operand> read_operands(std::string_view closer, int depth) {
    std::vector<Operand> operands;
    if (tokens_.accept(closer)) return operands;
    do {
      operands.push_back(read_operand(depth));
      if (tokens_.accept("|")) {
        operands.back() = {.kind = Operand::list, .parts = {operands.back(), read_operand(depth)}};
      }
    } while (tokens_.accept(","));
    tokens_.expect(closer);
    return operands;
  }

  Operand read_operand(int depth) {
    if (depth > max_operand_depth) tokens_.fail("operands are nested too deeply");
    if (tokens_.accept("{")) return {.kind = Operand::list, .parts = read_operands("}", depth + 1)};
    if (tokens_.accept("(")) return {.kind = Operand::list, .parts = read_operands(")", depth + 1)};
    if (tokens_.accept("[")) {
      Operand address{.kind = Operand::address, .parts = read_operands("]", depth + 1)};
      if (address.parts.empty()) tokens_.fail("an address is empty");
      std::swap(address.value, address.parts[0].value);
      return address;
    }
    if (tokens_.accept("_")) return {.kind = Operand::sink};
    const bool negated = tokens_.accept("!");
    Operand operand = tokens_.at_word() ? look_up(std::string(tokens_.take())) : tokens_.literal();
    operand.negated = negated;
    operand.value = static_cast<std::int64_t>(static_cast<std::uint64_t>(operand.value) +
                                              static_cast<std::uint64_t>(tokens_.offset()));
    return operand;
  }

  Operand look_up(const std::string& name) {
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    std::uint64_t number = std::numeric_limits<std::uint64_t>::max();
    std::from_chars(name.data() + digits, name.data() + name.size(), number);
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (const auto known = scope->names.find(name); known != scope->names.end()) {
        return known->second;
      }
      const auto range = scope->ranges.find(name.substr(0, digits));
      if (range != scope->ranges.end() && number < range->second.count) {
        return add_register(*scope, name, range->second.type);
      }
    }
    return {.kind = Operand::symbol, .name = name};
  }

  Tokens& tokens_;
  Function& function_;
  std::vector<Location>& locations_;
  std::vector<Scope> scopes_;
  std::map<std::array<int, 3>, int> places_;
  int location_ = -1;
};

}  // namespace

void read_body(Tokens& tokens, Function& function, std::vector<Location>& locations) {
  BodyReader(tokens, function, locations).read();
}

}  // namespace warplab::ptx
