// Collects what the rules conclude from a log, and ranks it.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <string_view>
#include <vector>

#include "../report.hpp"
#include "repair.hpp"

namespace doctor {

// A finding in the making.
class Verdict {
 public:
  Verdict& shown_by(const Evidence& line);
  Verdict& shown_by(const LinkErrors& errors);
  Verdict& shown_by(const Command* command);  // which may be null
  Verdict& advise(const std::string& advice);

  // Calls remedy(repair, *command, arguments...) later, if the log shows the command.
  template <typename Remedy, typename... Arguments>
  Verdict& repair(Remedy remedy, const Command* command, const Arguments&... arguments) {
    if (command != nullptr) {
      remedies_.emplace_back([=](Repair& repair) { remedy(repair, *command, arguments...); });
    }
    return *this;
  }

 private:
  friend class Diagnosis;

  Finding finding_;
  std::size_t failure_line_ = 0;
  std::vector<std::function<void(Repair&)>> remedies_;
};

class Diagnosis {
 public:
  explicit Diagnosis(const Build& build) : build_(build) {}

  const Build& build() const { return build_; }

  // The verdicts that follow are about the failure at this line. Earlier failures rank higher, and
  // the verdicts about one failure rank in the order they are given.
  void consider_failure_at(std::size_t line) { failure_line_ = line; }

  Verdict& confirm(std::string_view id) { return conclude(id, true); }
  Verdict& suspect(std::string_view id) { return conclude(id, false); }
  Verdict& conclude(std::string_view id, bool certain);
  bool has(std::string_view id) const;
  void note(const std::string& note) { add_once(notes_, note); }

  Report report() const;

 private:
  const Build& build_;
  std::deque<Verdict> verdicts_;
  Strings notes_;
  std::size_t failure_line_ = 0;
};

}  // namespace doctor
