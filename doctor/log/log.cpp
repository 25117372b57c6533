#include "log.hpp"

#include <algorithm>
#include <utility>

namespace doctor {
namespace {

constexpr std::size_t kMaxSightingsOfACause = 8;
constexpr std::size_t kMaxLinesOfAClue = 256;
constexpr std::size_t kMaxDirectoryDepth = 64;
constexpr std::size_t kMaxPathBytes = 4096;
constexpr std::size_t kShortestUsefulLine = 5;

constexpr std::pair<Clue, std::string_view> kCluePatterns[] = {
    {Clue::kRemark, ": warning"},
    {Clue::kRemark, ": note"},
    {Clue::kRemark, ": remark"},
    {Clue::kSyntaxError, "expected primary-expression before '<'"},
    {Clue::kSyntaxError, "error: expected expression"},
    {Clue::kFailure, "error: "},
    {Clue::kFailure, "Error: "},
    {Clue::kFailure, "error   : "},
    {Clue::kFailure, "fatal   : "},
    {Clue::kFailure, "CMake Error"},
    {Clue::kFailure, "undefined reference"},
    {Clue::kFailure, "error while loading"},
    {Clue::kFailure, "Segmentation fault"},
    {Clue::kFailure, ": *** "},
    {Clue::kFailure, "FAILED: "},
    {Clue::kFailedTarget, "{make}: *** [{Makefile:3: app}] Error"},
    {Clue::kFailedTarget, "FAILED: {app}"},
    {Clue::kDeviceLinkRan, "Linking CUDA device code"},
    {Clue::kTemplateStubWarning, "\"-static-global-template-stub=true\""},
    {Clue::kLoneRank, "{rank }0 of 1{}"},
    {Clue::kLoneRank, "{rank }0 out of 1{}"},
    {Clue::kLoneRank, "{r}ank 0/1{}"},
    {Clue::kLoneRank, "{r}ank 0 / 1{}"},
    {Clue::kLoneRank, "{rank 0, }size 1{}"},
    {Clue::kLoneRank, "{rank=0 }size=1{}"},
    {Clue::kLoneRank, "{rank: 0, }size: 1{}"},
    {Clue::kLoneRank, "{rank = 0, }size = 1{}"},
    {Clue::kSecondRank, "ank 1 "},
    {Clue::kProtectionFault, "Invalid permissions (2)"},
    {Clue::kProtectionFault, "invalid permissions for mapped object"},
    {Clue::kMpiStackFrame, "libmpi{.so.40}({PMPI_Send+0x123})"},
    {Clue::kMpiStackFrame, "libopen-pal"},
    {Clue::kMpiStackFrame, "/mca_pml_"},
    {Clue::kMpiStackFrame, "libucp.so"},
};

// "rank 0 of 1", but neither "rank 0 of 16" nor "step 10 of 1".
bool is_lone_rank(std::string_view line, const Match& match) {
  const std::string_view head = match.captures[0];
  const std::string_view tail = match.captures[1];
  if ((!head.empty() && is_digit(head.back())) || (!tail.empty() && is_digit(tail.front()))) {
    return false;
  }
  return contains_any(line, {"ank", "RANK", "roc", "ask", "ello", "I am", "MPI"});
}

// "max error: 1e-9" and "CUDA error: no error" are results.
bool is_result(std::string_view line) {
  const std::string_view value = trim(after(line, "rror: "));
  return !value.empty() && (is_digit(value.front()) || starts_with(value, "no error"));
}

// Compilers quote the source under a diagnostic, and source may mention any error.
bool is_quoted_source(std::string_view line, bool after_remark) {
  const std::size_t gutter = line.find_first_not_of(" 0123456789");
  const bool has_gutter = gutter != line.npos && gutter > 1 && line[gutter] == '|';
  const bool indented = line.front() == ' ' && !contains(line, ": ");
  return has_gutter || (after_remark && (indented || ends_with_any(line, {";", "{"})));
}

}  // namespace

const std::vector<Evidence>& Log::lines_with(Clue clue) const {
  static const std::vector<Evidence> none;
  const auto found = clues.find(clue);
  return found == clues.end() ? none : found->second;
}

LogScanner::LogScanner() : lines_([this](const Line& line) { read(line); }) {
  for (const Cause& cause : all_causes()) {
    for (const Sign& sign : cause.signs) {
      if (sign.weight == Sign::Weight::kByRule) continue;
      sign_patterns_.add(sign.pattern);
      signs_.emplace_back(&cause, &sign);
    }
  }
  for (const auto& [clue, pattern] : kCluePatterns) clue_patterns_.add(pattern);
}

void LogScanner::read(const Line& line) {
  log_.empty = false;
  const bool continues_command = !continued_.empty();
  if (continues_command) read_command(line);
  if (line.text.size() < kShortestUsefulLine) return;

  if (std::exchange(after_syntax_error_, false) && contains(after(line.text, "<<<"), ">>>")) {
    note(Clue::kLaunchSyntaxError, line);
  }
  if (line.whole && is_quoted_source(line.text, std::exchange(after_remark_, false))) return;
  read_clues(line);
  const bool has_sign = read_signs(line);
  if (link_errors_.read(line.number, line.text) || has_sign) {
    seen_symptom_ = true;
  } else if (!continues_command && !read_directory(line.text)) {
    read_command(line);
  }
}

bool LogScanner::read_directory(std::string_view text) {
  if (!contains(text, "ing directory ") || text.size() > kMaxPathBytes) return false;
  const std::string_view quoted = trim(after(text, "ing directory "));
  if (quoted.size() < 2) return false;
  const std::string directory(quoted.substr(1, quoted.size() - 2));

  if (contains(text, ": Entering directory ")) {
    if (directories_.size() < kMaxDirectoryDepth) directories_.push_back(directory);
  } else if (contains(text, ": Leaving directory ")) {
    // Under -j, directories are not left in the order they were entered.
    const auto entered = std::find(directories_.rbegin(), directories_.rend(), directory);
    if (entered != directories_.rend()) directories_.erase(std::next(entered).base());
  }
  return true;
}

void LogScanner::read_command(const Line& line) {
  if (!line.whole || continued_.size() > kMaxLineBytes) return continued_.clear();
  if (continued_.empty()) {
    if (!may_hold_command(line.text)) return;
    continued_from_ = line.number;
  }
  continued_ += line.text;
  if (continued_.back() == '\\') return continued_.pop_back();

  const bool after_error = seen_symptom_ && !log_.lines_with(Clue::kFailure).empty();
  commands_.add(continued_from_, std::exchange(continued_, ""),
                directories_.empty() ? "" : directories_.back(), after_error);
}

bool LogScanner::read_signs(const Line& line) {
  bool found = false;
  for (const Match& match : sign_patterns_.matches(line.text)) {
    const Cause* cause = signs_[match.index].first;
    const Sign* sign = signs_[match.index].second;
    if (after_remark_ && !contains(sign->pattern, "warning")) continue;
    found = true;

    const std::size_t seen = std::count_if(log_.sightings.begin(), log_.sightings.end(),
                                           [&](const Sighting& s) { return s.cause == cause; });
    if (seen >= kMaxSightingsOfACause) continue;
    Strings captures;
    for (const auto capture : match.captures) {
      captures.emplace_back(capture.substr(0, kMaxPathBytes));
    }
    log_.sightings.push_back(
        {cause, sign, captures, excerpt(line.number, line.text, match.column)});
  }
  return found;
}

void LogScanner::read_clues(const Line& line) {
  for (const Match& match : clue_patterns_.matches(line.text)) {
    const Clue clue = kCluePatterns[match.index].first;
    if (clue == Clue::kLoneRank && !is_lone_rank(line.text, match)) continue;
    if (clue == Clue::kFailure && is_result(line.text)) continue;
    if (clue == Clue::kRemark) after_remark_ = line.whole;
    if (clue == Clue::kSyntaxError) after_syntax_error_ = true;
    note(clue, line, match.column);
  }
}

void LogScanner::note(Clue clue, const Line& line, std::size_t column) {
  std::vector<Evidence>& lines = log_.clues[clue];
  if (lines.size() >= kMaxLinesOfAClue || (!lines.empty() && lines.back().line == line.number)) {
    return;
  }
  lines.push_back(excerpt(line.number, line.text, column));
}

Log LogScanner::finish() {
  lines_.finish();
  log_.commands = commands_.commands();
  log_.commands_left_out = commands_.overflowed();
  log_.link_errors = link_errors_.finish();
  return std::move(log_);
}

Log scan_log(std::string_view text) {
  LogScanner scanner;
  scanner.feed(text);
  return scanner.finish();
}

}  // namespace doctor
