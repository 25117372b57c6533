#include "rules.hpp"

#include <algorithm>

namespace doctor {
namespace {

std::vector<FailedLink> failed_links(const Build& build) {
  static const Members unknown;
  std::vector<FailedLink> links;
  for (const LinkError& error : build.log().link_errors) {
    const Command* command = build.link_behind(error);
    auto link = std::find_if(links.begin(), links.end(), [&](const FailedLink& other) {
      return other.command == command && other.errors[0].from_nvlink() == error.from_nvlink();
    });
    if (link == links.end()) {
      link = links.insert(link, {command, command ? &build.members(*command) : &unknown, {}});
    }
    link->errors.push_back(error);
  }
  return links;
}

void add_notes(Report& report, const Log& log) {
  if (log.empty) report.notes.emplace_back("The log is empty. To keep the errors: make 2>&1");
  const std::vector<Evidence>& failures = log.lines_with(Clue::kFailure);
  if (report.findings.empty() && !failures.empty()) {
    report.notes.push_back("The log has an error whose cause the doctor does not know, at line " +
                           std::to_string(failures[0].line) + ": " + failures[0].text);
  }
  const bool unsettled = !report.findings.empty() && !report.findings.front().certain;
  if (unsettled && log.commands.empty() && !log.link_errors.empty()) {
    report.notes.emplace_back(
        "The log shows no commands. They would tell more: make VERBOSE=1, or ninja -v.");
  }
  if (log.commands_left_out && !report.findings.empty()) {
    report.notes.emplace_back(
        "The log has too many commands to keep; those nearest the error count.");
  }
}

}  // namespace

LinkErrors FailedLink::of_kind(LinkError::Kind kind) const {
  return filter(errors, [&](const LinkError& error) { return error.kind == kind; });
}

LinkErrors FailedLink::undefined(Owner owner) const {
  return filter(of_kind(LinkError::Kind::kUndefined),
                [&](const LinkError& error) { return error.owner == owner; });
}

Report diagnose_log(const Log& log) {
  const Build build(log);
  Diagnosis diagnosis(build);
  for (const FailedLink& link : failed_links(build)) {
    diagnosis.consider_failure_at(link.errors.front().evidence.line);
    explain_device_link(diagnosis, link);
    explain_registration(diagnosis, link);
    explain_libraries(diagnosis, link);
    explain_user_symbols(diagnosis, link);
  }
  for (const Sighting& sighting : log.sightings) {
    diagnosis.consider_failure_at(sighting.evidence.line);
    explain_message(diagnosis, sighting);
  }
  find_silent_faults(diagnosis);

  Report report = diagnosis.report();
  add_notes(report, log);
  return report;
}

}  // namespace doctor
