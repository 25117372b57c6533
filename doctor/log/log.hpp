// Reads a log of any size in one pass, and keeps the little of it that matters.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "../report.hpp"
#include "command_store.hpp"
#include "line_reader.hpp"
#include "link_error.hpp"
#include "pattern.hpp"

namespace doctor {

// A message from the table of causes.
struct Sighting {
  const Cause* cause;
  const Sign* sign;
  Strings captures;
  Evidence evidence;
};

// Lines that name no cause, but help to choose between causes.
enum class Clue {
  kFailure,       // any error at all
  kFailedTarget,  // Make or Ninja names what it could not build
  kRemark,        // a compiler's warning or note
  kSyntaxError,
  kDeviceLinkRan,
  kTemplateStubWarning,
  kLaunchSyntaxError,
  kLoneRank,
  kSecondRank,
  kProtectionFault,
  kMpiStackFrame,
};

struct Log {
  const std::vector<Evidence>& lines_with(Clue clue) const;

  std::vector<Command> commands;
  LinkErrors link_errors;
  std::vector<Sighting> sightings;
  std::map<Clue, std::vector<Evidence>> clues;
  bool commands_left_out = false;
  bool empty = true;
};

class LogScanner {
 public:
  LogScanner();
  LogScanner(const LogScanner&) = delete;
  LogScanner& operator=(const LogScanner&) = delete;

  void feed(std::string_view bytes) { lines_.feed(bytes); }
  Log finish();

 private:
  void read(const Line& line);
  bool read_directory(std::string_view text);
  void read_command(const Line& line);
  bool read_signs(const Line& line);
  void read_clues(const Line& line);
  void note(Clue clue, const Line& line, std::size_t column = 0);

  LineReader lines_;
  LinkErrorReader link_errors_;
  PatternSet sign_patterns_;
  std::vector<std::pair<const Cause*, const Sign*>> signs_;
  PatternSet clue_patterns_;

  Log log_;
  CommandStore commands_;
  Strings directories_;
  std::string continued_;  // a command whose last line so far ended in a backslash
  std::size_t continued_from_ = 0;
  bool after_remark_ = false;
  bool after_syntax_error_ = false;
  bool seen_symptom_ = false;
};

Log scan_log(std::string_view text);

}  // namespace doctor
