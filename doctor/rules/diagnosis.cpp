#include "diagnosis.hpp"

#include <map>
#include <utility>

namespace doctor {
namespace {

constexpr std::size_t kErrorsToShow = 2;

std::vector<Evidence> in_log_order(const std::vector<Evidence>& evidence) {
  std::multimap<std::size_t, Evidence> by_line;
  for (const Evidence& item : evidence) by_line.emplace(item.line, item);
  std::vector<Evidence> sorted;
  for (const auto& [line, item] : by_line) sorted.push_back(item);
  return sorted;
}

}  // namespace

Verdict& Verdict::shown_by(const Evidence& line) {
  std::vector<Evidence>& evidence = finding_.evidence;
  const bool known = any(evidence, [&](const Evidence& item) { return item.text == line.text; });
  if (!known && evidence.size() < kMaxEvidence) evidence.push_back(line);
  return *this;
}

Verdict& Verdict::shown_by(const LinkErrors& errors) {
  for (std::size_t i = 0; i < errors.size() && i < kErrorsToShow; ++i) shown_by(errors[i].evidence);
  return *this;
}

Verdict& Verdict::shown_by(const Command* command) {
  return command == nullptr ? *this : shown_by(Evidence{command->line, command->echo});
}

Verdict& Verdict::advise(const std::string& advice) {
  if (finding_.advice.empty()) finding_.advice = advice;
  return *this;
}

Verdict& Diagnosis::conclude(std::string_view id, bool certain) {
  for (Verdict& verdict : verdicts_) {
    if (verdict.finding_.cause->id != id) continue;
    verdict.finding_.certain = verdict.finding_.certain || certain;
    return verdict;
  }
  Verdict& verdict = verdicts_.emplace_back();
  verdict.finding_.cause = &cause_named(id);
  verdict.finding_.certain = certain;
  verdict.failure_line_ = failure_line_;
  return verdict;
}

bool Diagnosis::has(std::string_view id) const {
  return any(verdicts_, [&](const Verdict& verdict) { return verdict.finding_.cause->id == id; });
}

// Every script holds the corrections of all certain findings, so that it repairs the whole build.
// A candidate's script adds its own.
Report Diagnosis::report() const {
  std::multimap<std::pair<bool, std::size_t>, const Verdict*> ranked;
  Repair certain_repair(build_);
  for (const Verdict& verdict : verdicts_) {
    ranked.emplace(std::pair(!verdict.finding_.certain, verdict.failure_line_), &verdict);
    if (!verdict.finding_.certain) continue;
    for (const auto& remedy : verdict.remedies_) remedy(certain_repair);
  }

  Report report{{}, notes_};
  for (const auto& [rank, verdict] : ranked) {
    Finding finding = verdict->finding_;
    finding.evidence = in_log_order(finding.evidence);
    if (!verdict->remedies_.empty()) {
      Repair repair = certain_repair;
      if (!finding.certain) {
        for (const auto& remedy : verdict->remedies_) remedy(repair);
      }
      finding.commands = repair.script();
    }
    report.findings.push_back(finding);
  }
  return report;
}

}  // namespace doctor
