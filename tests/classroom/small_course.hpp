#pragma once

#include <thread>

#include "support/generated_class.hpp"
#include "support/scratch_course.hpp"

namespace warplab {

/// A course with no profiles, whose lesson 2 is small enough to be timed on the mock driver.
class SmallCourse : public ScratchCourse {
 protected:
  SmallCourse() {
    // The mock's free memory is measured against `timed_mib`.
    set_sizes(second_manifest(course_), {{"checked", "[[0], [1], [8]]"},
                                         {"budget", "[[8]]"},
                                         {"sampled", "[[13]]"},
                                         {"timed", "[32]"},
                                         {"timed_mib", "512"}});
    for (const char* part : {"profiles", "solutions/other"})
      std::filesystem::remove_all(course_ / part);
  }

  void use_mock_gpu(const std::string& model) {
    environment_["LD_LIBRARY_PATH"] = MOCK_DRIVER_FOLDER;
    environment_["CUDA_VISIBLE_DEVICES"] = "0";
    environment_["MOCK_GPU"] = model;
  }

  /// The words that grade the download into `out`.
  [[nodiscard]] std::vector<std::string> grading(const Path& out,
                                                 std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"grade", download_, "--out", out});
    if (best_sandbox() == Sandbox::none) more.emplace_back("--no-sandbox");
    if (std::ranges::count(more, "--assignment") == 0) more.insert(more.end(), {"--lessons", "2"});
    return more;
  }

  /// Throws if it takes minutes.
  template <typename Condition>
  static void await(const std::string& what, Condition holds) {
    const Deadline deadline = after(std::chrono::minutes(4));
    while (!holds()) {
      if (std::chrono::steady_clock::now() > deadline) throw Error("waited in vain for {}", what);
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  }

  [[nodiscard]] Json student(std::size_t index) const {
    return Json::parse(read_file(out_ / "results.json")).at("students").at(index);
  }

  Path download_ = folder_ / "the download.zip";
  Path out_ = folder_ / "the marks";
};

}  // namespace warplab
