#pragma once

#include <string>

#include "course/coursework.hpp"
#include "server/checker.hpp"
#include "server/desks.hpp"
#include "server/links.hpp"
#include "server/message.hpp"
#include "server/texts.hpp"

namespace warplab::server {

/// What each address under a link does.
class Service {
 public:
  Service(const Coursework& work, ServerState state, const Settings& settings, Links& links,
          Checker& checker);

  /// Throws a Refusal for a request that is at fault.
  Reply reply(const Visitor& visitor, const Request& request);

 private:
  [[nodiscard]] std::string student_meant(const Visitor& visitor, const Request& request) const;
  [[nodiscard]] const Lesson& lesson_named(const std::string& name) const;
  [[nodiscard]] bool gives_hints(const Lesson& lesson) const;

  [[nodiscard]] Json course_values(const Visitor& visitor) const;
  [[nodiscard]] Json class_values() const;
  [[nodiscard]] Json hint_values(const std::string& student, const Lesson& lesson) const;
  [[nodiscard]] SentAnswer answer_in(const std::string& student, const Json& body) const;
  [[nodiscard]] Reply attempt_reply(const Turn& turn, const std::string& part) const;
  Reply look(const Visitor& visitor, const Request& request);
  Reply change(const Visitor& visitor, const Request& request);

  Assignment assignment_;
  Course course_;  ///< With only the lessons that are served.
  ServerState state_;
  bool is_class_;
  Links& links_;
  Checker& checker_;
  Desks desks_;
  Texts texts_;
  std::map<std::string, std::string> files_;
};

}  // namespace warplab::server
