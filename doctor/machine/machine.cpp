#include "machine.hpp"

#include <algorithm>

#include "probes.hpp"

namespace doctor {

void Checklist::line(std::string status, std::string subject, const std::string& detail) const {
  constexpr std::size_t kStatusWidth = 6;
  constexpr std::size_t kSubjectWidth = 17;
  status.resize(kStatusWidth, ' ');
  subject.resize(kSubjectWidth, ' ');
  show_(std::string(trim(status + subject + printable(detail))));
}

void Checklist::ok(const std::string& subject, const std::string& detail) const {
  line("ok", subject, detail);
}

void Checklist::note(const std::string& subject, const std::string& detail) const {
  line("note", subject, detail);
}

void Checklist::skip(const std::string& subject) const {
  line("skip", subject, "needs what failed above");
}

void Checklist::fail(const std::string& subject, const std::vector<Finding>& findings) {
  line("FAIL", subject, std::string(findings.front().cause->id));
  for (const Finding& finding : findings) {
    const auto same =
        std::find_if(report.findings.begin(), report.findings.end(),
                     [&](const Finding& other) { return other.cause == finding.cause; });
    if (same == report.findings.end()) {
      report.findings.push_back(finding);
    } else {
      append(same->evidence, finding.evidence);
    }
  }
}

Strings with_arguments(Strings command, const Strings& arguments) {
  append(command, arguments);
  return command;
}

std::string first_line_with(std::string_view text, Choices parts) {
  for (const std::string& line : split(text, '\n')) {
    if (contains_any(line, parts)) return std::string(trim(line));
  }
  return std::string(before(text, "\n"));
}

Report examine_machine(const ShowLine& show) {
  const TemporaryFolder folder;
  folder.write("kernel.cu", kKernelProbe);
  folder.write("main.cpp", kMainProbe);
  folder.write("ranks.cpp", kRanksProbe);

  Checklist checklist(show);
  try_steps(checklist, find_tools(checklist, folder), folder);
  return checklist.report;
}

}  // namespace doctor
