#include "site/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "course/lesson_text.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "report/html.hpp"
#include "site/markdown.hpp"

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

/// Its title is its first line, if that is a heading. Its lines keep their numbers.
Page markdown_page(PagePart part, const std::string& name, const fs::path& root,
                   const fs::path& source) {
  Page page{
      part, site_name(name) + ".html", name, root, source, rewritten(read_file(root / source), {})};
  const std::size_t start = page.text.find_first_not_of('\n');
  if (start != std::string::npos && page.text.compare(start, 2, "# ") == 0) {
    const std::size_t length = page.text.find('\n', start) - start;
    page.title = plain_heading(page.text.substr(start + 2, length - 2));
    page.text.erase(start, length);
  }
  return page;
}

/// In the order of the README's table of them, and then by name.
std::vector<fs::path> manual_sources(const fs::path& root) {
  const std::string readme = fs::exists(root / "README.md") ? read_file(root / "README.md") : "";
  std::vector<fs::path> sources;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(root / "docs", missing)) {
    if (entry.path().extension() == ".md" && entry.is_regular_file())
      sources.push_back("docs" / entry.path().filename());
  }
  std::ranges::sort(sources, {}, [&](const fs::path& source) {
    return std::pair(readme.rfind("(" + source.string() + ")"), source);
  });
  return sources;
}

const std::string& short_title(const Page& page) {
  return page.lesson != nullptr ? page.lesson->title : page.title;
}

/// For each part that has pages: its title, and an entry for each of them.
template <typename Entry>
std::string part_lists(const std::vector<Page>& pages, std::string_view heading,
                       std::string_view list_class, Entry entry) {
  std::string html;
  for (const auto& [part, title] : part_titles) {
    std::string items;
    for (const Page& page : pages) {
      if (page.part == part) items += "<li>" + entry(page) + "</li>\n";
    }
    if (!items.empty())
      html += fmt::format("<{0}>{1}</{0}>\n<ul class=\"{2}\">\n{3}</ul>\n", heading, title,
                          list_class, items);
  }
  return html;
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

std::string navigation(const std::vector<Page>& pages, const Page& current) {
  return part_lists(pages, "p", "links", [&](const Page& page) {
    const std::string number =
        page.lesson == nullptr
            ? ""
            : fmt::format(R"(<span class="ordinal">{} </span>)", page.lesson->number);
    return fmt::format(R"(<a href="{}"{}>{}{}</a>)", page.file,
                       &page == &current ? R"( aria-current="page")" : "", number,
                       html_text(short_title(page)));
  });
}

std::string front_lists(const std::vector<Page>& pages) {
  return part_lists(pages, "h2", "cards", [](const Page& page) {
    const std::string above = page.lesson != nullptr
                                  ? fmt::format("<small>Lesson {} </small>", page.lesson->number)
                              : page.part == PagePart::course ? "<small>Start here </small>"
                                                              : "";
    return fmt::format(R"(<a href="{}">{}{}</a>)", page.file, above, html_text(short_title(page)));
  });
}

std::string page_turns(const std::vector<Page>& pages, const Page& current) {
  if (current.part != PagePart::course && current.part != PagePart::manual) return {};
  const auto turn = [](const Page& page, std::string_view relation, std::string_view word) {
    return fmt::format(R"(<a rel="{}" href="{}"><small>{} </small>{}</a>)", relation, page.file,
                       word, html_text(page.title));
  };
  std::string before;
  std::string after;
  for (const Page& page : pages) {
    if (page.part != current.part) continue;
    if (&page < &current) before = turn(page, "prev", "Previous");
    if (&page > &current && after.empty()) after = turn(page, "next", "Next");
  }
  return fmt::format(R"(<nav class="turn" aria-label="Previous and next">{}{}</nav>)", before,
                     after);
}

}  // namespace warplab
