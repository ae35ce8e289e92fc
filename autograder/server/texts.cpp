#include "server/texts.hpp"

#include "authoring/example_figures.hpp"
#include "model/text.hpp"
#include "packaging/course_files.hpp"
#include "process/toolchain.hpp"
#include "reading/lesson_text.hpp"
#include "reading/reply.hpp"
#include "server/page_files.hpp"
#include "site/draft.hpp"

namespace warplab::server {
namespace {

std::vector<Page> served_pages(const Course& course) {
  std::vector<Page> pages = outline_of(course, library_folder() / "site");
  std::erase_if(pages, [](const Page& page) {
    return page.part != Page::Part::course && page.part != Page::Part::listing &&
           page.part != Page::Part::explorer;
  });
  for (Page& page : pages) page.text = without_solution_snippets(page.text, "this page");
  return pages;
}

}  // namespace

Texts::Texts(Course course)
    : course_(std::move(course)),
      pages_(served_pages(course_)),
      site_files_(page_files("site")),
      frame_({{"text.html", page_files("page").at("text.html")}}) {}

std::string Texts::html_of(Page page, const std::string& markdown) {
  page.text = markdown;
  Draft draft(pages_, page, site_files_.at("pictures.css"));
  std::string html = draft.bare_text().html;
  const std::lock_guard lock(mutex_);
  pictures_.insert(draft.files().begin(), draft.files().end());
  return html;
}

Texts::Text Texts::make_text(const Page& page) {
  if (page.part == Page::Part::explorer) return {site_files_.at(page.file)};
  const std::lock_guard lock(making_);
  Text text{html_of(page, page.text)};
  if (page.lesson == nullptr) return text;
  ExampleFigures figures(page.root);
  for (const Question& question : parse_lesson_text(page.text).questions) {
    if (!question.answer) continue;
    const FigureName& figure = question.answer->figure;
    text.questions.push_back({html_of(page, question.text), html_of(page, question.explanation),
                              std::string(figure.unit()),
                              figures.figure(page.lesson->folder() / "example.cu", figure)});
  }
  return text;
}

Json Texts::quiz_values(const Text& text, const Request& request) {
  Json questions = Json::array();
  for (const QuizQuestion& question : text.questions) {
    const std::size_t number = questions.size() + 1;
    const std::string reply(
        trimmed(request.parameter(fmt::format("reply{}", number)).substr(0, 40)));
    Json values{
        {"number", number}, {"text", question.html}, {"unit", question.unit}, {"reply", reply}};
    if (const std::optional<double> guess = number_in_reply(reply, question.unit)) {
      values["marked"] = {{"right", same_figure(*guess, question.answer)},
                          {"answer", counted(question.answer, question.unit)},
                          {"explanation", question.explanation_html}};
    } else {
      values["unreadable"] = !reply.empty();
    }
    questions.push_back(std::move(values));
  }
  return {{"questions", questions}};
}

Reply Texts::reply(const std::string& name, const Request& request) {
  const std::string ending = std::filesystem::path(name).extension();
  if ((ending == ".css" || ending == ".js") && site_files_.contains(name))
    return {site_files_.at(name), ending};
  std::unique_lock lock(mutex_);
  if (pictures_.contains(name)) return {pictures_.at(name), ending};
  const auto page = std::ranges::find(pages_, name, &Page::file);
  if (page == pages_.end()) throw Refusal(not_found, "there is no such page");
  if (!texts_.contains(name))
    texts_[name] = std::async(std::launch::async, [this, page] { return make_text(*page); });
  const std::shared_future<Text> text = texts_.at(name);
  lock.unlock();

  Json values{{"title", page->title}};
  if (text.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
    values["is_coming"] = true;
    return {frame_.render("text.html", values), ".html", accepted};
  }
  try {
    if (request.query.contains("quiz")) {
      values["quiz"] = quiz_values(text.get(), request);
    } else {
      values["body"] = text.get().html;
    }
  } catch (const std::exception& error) {
    // The next visit tries again. If one has begun to, erasing its future would wait for it.
    lock.lock();
    if (texts_.contains(name) &&
        texts_.at(name).wait_for(std::chrono::seconds(0)) == std::future_status::ready)
      texts_.erase(name);
    values["error"] = error.what();
    return {frame_.render("text.html", values), ".html", broken};
  }
  return {frame_.render("text.html", values)};
}

}  // namespace warplab::server
