// What the doctor found, and the two ways of printing it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "causes.hpp"
#include "text.hpp"

namespace doctor {

struct Evidence {
  std::size_t line = 0;  // in the log; 0 for what comes from elsewhere
  std::string text;
};

constexpr std::size_t kMaxEvidence = 6;  // lines for one finding

struct Finding {
  const Cause* cause = nullptr;
  bool certain = true;  // false for one of several candidates
  std::vector<Evidence> evidence;
  std::string advice;  // what is particular to this build, beside the cause's own fix
  Strings commands;    // the user's own, corrected
};

struct Report {
  std::vector<Finding> findings;  // likeliest first
  Strings notes;
};

std::string to_text(const Report& report);
std::string to_json(const Report& report);

// docs/errors.md, made from the table of causes.
std::string error_index();

}  // namespace doctor
