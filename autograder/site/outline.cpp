#include "site/outline.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "course/parts.hpp"
#include "markdown/tree.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;
using PagePart = Page::Part;

/// Its title is the heading that it starts with, if it has one.
Page markdown_page(PagePart part, const std::string& name, const fs::path& root,
                   const fs::path& source) {
  Page page{part, site_name(name) + ".html", name, root, source, read_file(root / source)};
  const markdown::Node text = markdown::parse(page.text);
  if (markdown::starts_with_title(text)) page.title = markdown::plain_text(text.children.front());
  return page;
}

/// In the order of the README's table of them, and then by name.
std::vector<fs::path> manual_sources(const fs::path& root) {
  std::vector<fs::path> links;
  markdown::Node readme =
      markdown::parse(fs::exists(root / "README.md") ? read_file(root / "README.md") : "");
  markdown::for_each(readme, [&](const markdown::Node& node) {
    if (node.type != markdown::Type::link) return;
    std::erase(links, fs::path(node.text));
    links.emplace_back(node.text);
  });
  std::vector<fs::path> sources;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(root / "docs", missing)) {
    if (entry.path().extension() == ".md" && entry.is_regular_file())
      sources.push_back("docs" / entry.path().filename());
  }
  std::ranges::sort(sources, {}, [&](const fs::path& source) {
    return std::pair(std::ranges::find(links, source), source);
  });
  return sources;
}

/// The heading that a page stands under in the contents, or "" if it is not listed.
std::string group_of(const std::vector<CoursePart>& parts, const Page& page) {
  for (const CoursePart& part : parts) {
    if (!part.title.empty() && std::ranges::count(part.lessons, page.lesson) != 0)
      return part.title;
  }
  switch (page.part) {
    case PagePart::course: return "The course";
    case PagePart::explorer: return "Try it";
    case PagePart::manual: return "The manual";
    case PagePart::reference: return "Reference";
    default: return {};
  }
}

Json entry_values(const Course& course, const Page& page, const Page& current) {
  Json entry{{"file", page.file},
             {"title", page.title},
             {"is_start", page.lesson == nullptr && page.part == PagePart::course},
             {"is_current", &page == &current}};
  if (page.lesson == nullptr) return entry;
  entry.update({{"title", page.lesson->title},
                {"lesson", std::to_string(page.lesson->number)},
                {"needs", fmt::format("{}", fmt::join(needs_of(course, *page.lesson), ", "))}});
  return entry;
}

/// For the template site/place.html. Null for a lesson with no part and no needs.
Json place_values(const Course& course, const Lesson& lesson) {
  const std::vector<int> needs = needs_of(course, lesson);
  if (needs.empty() && lesson.part.empty()) return {};
  const std::vector<int> way = way_to(course, lesson);
  Json place{{"part", lesson.part}, {"way", way == needs ? "" : lessons_text(way)}};
  for (const int need : needs) {
    place["needs"].push_back(
        {{"number", need},
         {"file", site_name(course.lesson(std::to_string(need)).name) + ".html"},
         {"after", need == needs.back() ? "." : " and "}});
  }
  return place;
}

}  // namespace

std::string site_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter < 0x80; }, '-');
  return name;
}

std::vector<Page> outline_of(const Course& course, const fs::path& assets) {
  std::vector<Page> pages{markdown_page(PagePart::front, "index", assets, "front.md")};
  pages.front().root = course.root;
  pages.front().source = "README.md";
  if (const fs::path source = "lessons/introduction.md"; fs::exists(course.root / source))
    pages.push_back(markdown_page(PagePart::course, "introduction", course.root, source));
  for (const Lesson& lesson : course.lessons) {
    const fs::path folder = fs::path("lessons") / lesson.name;
    pages.push_back(
        markdown_page(PagePart::course, lesson.name, lesson.root, folder / "lesson.md"));
    pages.back().lesson = &lesson;
    if (const fs::path source = folder / "example.cu"; fs::exists(lesson.root / source)) {
      pages.push_back(
          {PagePart::listing, site_name(lesson.name) + "-example.html",
           fmt::format("The example of lesson {}", lesson.number), lesson.root, source,
           fmt::format("This is `{0}`, from [{1}](lesson.md). To count its costs, run "
                       "`./warplab explain {0}`.\n\n````cpp\n{2}\n````\n",
                       source.string(), lesson.title, trimmed(read_file(lesson.root / source)))});
    }
  }
  pages.push_back(
      {PagePart::explorer, "explorer.html", "The explorer", {}, "docs/site/explorer.html"});
  pages.push_back({PagePart::search, "search.html", "Search", {}, "docs/site/search.html"});
  for (const fs::path& source : manual_sources(course.root)) {
    std::string name = "manual-" + source.stem().string();
    while (std::ranges::count(pages, site_name(name) + ".html", &Page::file) != 0) name += '-';
    pages.push_back(markdown_page(PagePart::manual, name, course.root, source));
  }
  pages.push_back({PagePart::reference, "group__tasks.html", "The tasks"});
  pages.push_back({PagePart::reference,
                   "group__harness.html",
                   "The harness",
                   {},
                   "autograder/harness/suite.hpp"});
  return pages;
}

Json frame_values(const Course& course, const std::vector<Page>& pages, const Page& current) {
  Json frame{{"title", current.title},
             {"is_front", current.part == PagePart::front},
             {"has_turns", current.part == PagePart::course || current.part == PagePart::manual}};
  if (current.lesson != nullptr) frame["place"] = place_values(course, *current.lesson);
  const std::vector<CoursePart> parts = parts_of(course);
  Json& groups = frame["groups"];
  for (const Page& page : pages) {
    const std::string group = group_of(parts, page);
    if (group.empty()) continue;
    if (groups.empty() || groups.back()["title"] != group) groups.push_back({{"title", group}});
    groups.back()["pages"].push_back(entry_values(course, page, current));
  }
  for (const Page& page : pages) {
    if (page.part != current.part || &page == &current || frame.contains("next")) continue;
    frame[&page < &current ? "previous" : "next"] = {{"file", page.file}, {"title", page.title}};
  }
  return frame;
}

}  // namespace warplab
