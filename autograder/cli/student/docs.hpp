#pragma once

#include <string>

namespace warplab::cli {

struct DocsArguments {
  std::string folder;  ///< Empty for build/site in the course.
};
int run_docs(const DocsArguments& arguments);

}  // namespace warplab::cli
