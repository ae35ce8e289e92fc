#include "report/mustache.hpp"

#include <stdexcept>

#include "model/text.hpp"
#include "report/html.hpp"

namespace warplab {
namespace {

bool is_truthy(const Json& value) {
  if (value.is_string()) return !value.get_ref<const std::string&>().empty();
  if (value.is_number()) return value.get<double>() != 0;
  return value.is_boolean() ? value.get<bool>() : !value.empty();
}

std::string printed_value(const Json& value, const std::string& name) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number()) return value.dump();
  throw std::logic_error("a template has no text or number for " + name);
}

/// Widens [start, end) to its whole line, if nothing else is on it.
void take_line_if_alone(std::string_view source, std::size_t& start, std::size_t& end) {
  const std::size_t first = source.substr(0, start).find_last_not_of(' ') + 1;
  if (first != 0 && source[first - 1] != '\n') return;
  if (end != source.size() && source[end] != '\n') return;
  start = first;
  end = std::min(end + 1, source.size());
}

}  // namespace

Mustache::Mustache(const Files& files) {
  for (const auto& [name, source] : files)
    templates_[name] = parse(source.substr(0, source.find_last_not_of('\n') + 1));
}

std::vector<Mustache::Part> Mustache::parse(std::string_view source) {
  std::vector<Part> open(1);  // The whole template, and then the sections that have not ended.
  std::size_t end = 0;
  for (std::size_t start = 0; (start = source.find("{{", end)) != std::string_view::npos;) {
    const std::size_t text = end;
    const std::size_t close = source.find("}}", start);
    if (close == std::string_view::npos) throw std::logic_error("a template's tag has no end");
    const char sigil = source[start + 2];
    const std::size_t from = start + (std::string_view("{#^/>").find(sigil) < 5 ? 3 : 2);
    const std::string name(trimmed(source.substr(from, close - from)));
    end = close + (sigil == '{' ? 3 : 2);
    if (sigil == '#' || sigil == '^' || sigil == '/') take_line_if_alone(source, start, end);
    open.back().inside.push_back({Tag::text, std::string(source.substr(text, start - text))});
    switch (sigil) {
      case '#': open.push_back({Tag::section, name}); break;
      case '^': open.push_back({Tag::inverted, name}); break;
      case '/':
        if (open.size() == 1 || open.back().text != name)
          throw std::logic_error("a template ends a section that is not open: " + name);
        open[open.size() - 2].inside.push_back(std::move(open.back()));
        open.pop_back();
        break;
      case '>': open.back().inside.push_back({Tag::partial, name}); break;
      case '{': open.back().inside.push_back({Tag::raw, name}); break;
      default: open.back().inside.push_back({Tag::escaped, name});
    }
  }
  if (open.size() > 1) throw std::logic_error("a template does not end " + open.back().text);
  open.back().inside.push_back({Tag::text, std::string(source.substr(end))});
  return open.back().inside;
}

const Json& Mustache::Scope::find(const std::string& name) const {
  static const Json missing;
  if (name == ".") return value;
  if (const auto found = value.find(name); found != value.end()) return *found;
  return outer != nullptr ? outer->find(name) : missing;
}

void Mustache::write_section(const Part& section, const Scope& scope, std::string& out) const {
  const std::size_t length = section.text.rfind(".length");
  const Json& value = scope.find(section.text.substr(0, length));
  if (is_truthy(value) == (section.tag == Tag::inverted)) return;
  if (section.tag == Tag::inverted || length != std::string::npos)
    return write(section.inside, scope, out);
  if (!value.is_array()) return write(section.inside, {value, &scope}, out);
  for (const Json& item : value) write(section.inside, {item, &scope}, out);
}

void Mustache::write(const std::vector<Part>& parts, const Scope& scope, std::string& out) const {
  for (const Part& part : parts) {
    switch (part.tag) {
      case Tag::text: out += part.text; break;
      case Tag::escaped: out += html_text(printed_value(scope.find(part.text), part.text)); break;
      case Tag::raw: out += printed_value(scope.find(part.text), part.text); break;
      case Tag::partial: write(templates_.at(part.text), scope, out); break;
      case Tag::section:
      case Tag::inverted: write_section(part, scope, out); break;
    }
  }
}

std::string Mustache::render(const std::string& file, const Json& values) const {
  std::string out;
  write(templates_.at(file), {values}, out);
  return out;
}

}  // namespace warplab
