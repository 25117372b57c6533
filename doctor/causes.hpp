// The table of everything that the doctor knows to go wrong.
#pragma once

#include <string_view>
#include <vector>

namespace doctor {

// A message that a cause shows itself by.
struct Sign {
  enum class Weight {
    kProof,   // the message settles the cause
    kHint,    // the message makes it a candidate
    kByRule,  // it depends on the rest of the log: rules/ decides, and the text is for the index
  };

  Weight weight;
  std::string_view pattern;  // see log/pattern.hpp
};

struct Cause {
  std::string_view id;
  std::string_view sample;  // the folder under samples/ that has the right recipe
  std::string_view meaning;
  std::string_view check;  // how to tell it from the causes that look the same
  std::string_view fix;
  std::vector<Sign> signs;
};

const std::vector<Cause>& all_causes();
const Cause& cause_named(std::string_view id);  // throws std::logic_error for an unknown id

}  // namespace doctor
