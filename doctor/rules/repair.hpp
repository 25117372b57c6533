// Corrections to a build's commands, and the script that they add up to.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "build.hpp"

namespace doctor {

class Repair {
 public:
  explicit Repair(const Build& build) : build_(build) {}

  const Build& build() const { return build_; }

  // The corrected copy of a command of the log, which goes into the script.
  Command& edit(const Command& original);
  const Command& current(const Command& original) const;

  void add_before(const Command& anchor, const Command& command);
  void finish_with(const Command& command) { last_ = command; }

  // The changed commands, and those of the log that must run again after them.
  Strings script() const;

 private:
  std::vector<Command> commands_to_run() const;

  const Build& build_;
  std::map<const Command*, Command> edited_;
  std::map<const Command*, std::vector<Command>> added_before_;
  std::optional<Command> last_;
};

}  // namespace doctor
