#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "course/course.hpp"
#include "model/json.hpp"

namespace warplab {

/// One page of the site.
struct Page {
  enum class Part : std::uint8_t { front, course, explorer, search, manual, reference, listing };

  Part part = Part::front;
  std::string file;              ///< In the site, such as "07-transpose.html".
  std::string title;             ///< Text.
  std::filesystem::path root;    ///< The folder that `source` and its directives start from.
  std::filesystem::path source;  ///< What a link in the course's Markdown calls this page.
  std::string text;              ///< Its Markdown.
  const Lesson* lesson = nullptr;
};

/// The pages that this copy of the course has, in the order of reading.
std::vector<Page> outline_of(const Course& course, const std::filesystem::path& assets);

/// For the template site/frame.html: the title of `current`, a link to every page, the pages before
/// and after it in its part, and a lesson's place in the course.
Json frame_values(const Course& course, const std::vector<Page>& pages, const Page& current);

/// A name for a file of the site, which an address can hold as it is.
std::string site_name(std::string name);

}  // namespace warplab
