#include "site/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "markdown/tree.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;
using PagePart = Page::Part;

constexpr std::array<std::pair<PagePart, const char*>, 4> part_titles{{
    {PagePart::course, "The course"},
    {PagePart::explorer, "Try it"},
    {PagePart::manual, "The manual"},
    {PagePart::reference, "Reference"},
}};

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

Json entry_values(const Page& page, const Page& current) {
  return {{"file", page.file},
          {"title", page.lesson != nullptr ? page.lesson->title : page.title},
          {"lesson", page.lesson != nullptr ? std::to_string(page.lesson->number) : ""},
          {"is_start", page.lesson == nullptr && page.part == PagePart::course},
          {"is_current", &page == &current}};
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

Json frame_values(const std::vector<Page>& pages, const Page& current) {
  Json frame{{"title", current.title},
             {"is_front", current.part == PagePart::front},
             {"has_turns", current.part == PagePart::course || current.part == PagePart::manual}};
  for (const auto& [part, title] : part_titles) {
    Json entries;
    for (const Page& page : pages) {
      if (page.part == part) entries.push_back(entry_values(page, current));
    }
    if (!entries.empty()) frame["parts"].push_back({{"title", title}, {"pages", entries}});
  }
  for (const Page& page : pages) {
    if (page.part != current.part || &page == &current || frame.contains("next")) continue;
    frame[&page < &current ? "previous" : "next"] = {{"file", page.file}, {"title", page.title}};
  }
  return frame;
}

}  // namespace warplab
