#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "classroom/copies/copies.hpp"
#include "classroom/marks.hpp"

namespace warplab {

/// For classroom/student.html.
Json student_values(const Submission& student);

/// The instructor's page. It is told of one student at a time, and keeps a line of each.
class ClassPage {
 public:
  /// `assignment` must outlive this.
  explicit ClassPage(const Assignment& assignment);

  void add(const StudentMarks& marks, const Submission& student);
  void show(const std::vector<Copy>& copies);

  /// For the terminal: each thing that needs attention, after the first few students who have it.
  [[nodiscard]] std::vector<std::string> attention_lines() const;

  /// `concerns` are about the class as a whole, and `gpu` is its model, if it has one.
  [[nodiscard]] std::string html(const std::vector<std::string>& concerns,
                                 const std::vector<std::string>& unmatched,
                                 const std::string& gpu) const;

 private:
  struct Timing {
    Json student;
    Bandwidth bandwidth;
  };

  struct Tally {
    double points = 0;
    std::size_t missing = 0;
    std::array<std::map<Status, std::size_t>, all_checks.size()> verdicts{};
    std::map<Kind, std::size_t> students_with;
    std::vector<Timing> fastest;
  };

  static void count(Tally& tally, const LessonMark& mark, const Json& student);
  [[nodiscard]] Json spread_values() const;
  [[nodiscard]] Json lesson_values(const Lesson& lesson, const Tally& tally) const;

  const Assignment& assignment_;
  std::vector<Tally> tallies_;
  std::vector<double> totals_;
  std::size_t without_mark_ = 0;
  Json students_;
  Json attention_ = Json::array();  // Each text once, with its students.
  Json copies_;
  bool any_forecast_ = false;
  bool any_notes_ = false;
};

}  // namespace warplab
