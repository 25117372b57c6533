#include "report.hpp"

#include <algorithm>
#include <utility>

namespace doctor {
namespace {

constexpr std::size_t kTextWidth = 100;
constexpr std::size_t kLabelWidth = 12;

// One labelled block of the text report.
std::string block(std::string label, const Strings& lines) {
  std::string text;
  for (const std::string& line : lines) {
    label.resize(kLabelWidth, ' ');
    text += label + printable(line) + "\n";
    label.clear();
  }
  return text;
}

Strings wrap(std::string_view paragraph) {
  Strings lines;
  for (const std::string& word : split(paragraph, ' ')) {
    if (lines.empty() || kLabelWidth + lines.back().size() + word.size() >= kTextWidth) {
      lines.push_back(word);
    } else {
      lines.back() += " " + word;
    }
  }
  return lines;
}

std::string fix_of(const Finding& finding) {
  return std::string(finding.cause->fix) + (finding.advice.empty() ? "" : " " + finding.advice);
}

std::string sample_of(const Cause& cause) {
  return "samples/" + std::string(cause.sample);
}

std::string finding_text(const Finding& finding, std::size_t number) {
  const Cause& cause = *finding.cause;
  Strings evidence;
  for (const Evidence& item : finding.evidence) {
    evidence.push_back((item.line > 0 ? std::to_string(item.line) + ": " : "") + item.text);
  }
  std::string text = std::to_string(number) + ". " + std::string(cause.id);
  text += finding.certain ? "\n" : " (a candidate)\n";
  text += block("  Cause", wrap(cause.meaning));
  text += block("  Evidence", evidence);
  if (!finding.certain) text += block("  To tell", wrap(cause.check));
  text += block("  Fix", wrap(fix_of(finding)));
  text += block("  Sample", {sample_of(cause)});
  if (!finding.commands.empty()) {
    text += "\n  Your commands, corrected:\n\n";
    for (const std::string& command : finding.commands) text += "    " + printable(command) + "\n";
  }
  return text;
}

std::string json_string(const Strings& lines) {
  Strings escaped;
  for (const std::string& line : lines) {
    escaped.push_back(replace_all(replace_all(printable(line), "\\", "\\\\"), "\"", "\\\""));
  }
  return "\"" + join(escaped, "\\n") + "\"";
}

std::string finding_json(const Finding& finding) {
  const Cause& cause = *finding.cause;
  Strings evidence;
  for (const Evidence& item : finding.evidence) evidence.push_back(json_string({item.text}));
  Strings fix = {fix_of(finding)};
  if (!finding.certain) fix[0] += " A candidate; to tell: " + std::string(cause.check);
  append(fix, finding.commands);
  return "{\"cause\": " + json_string({std::string(cause.id)}) +  //
         ", \"evidence\": [" + join(evidence, ", ") + "]" +       //
         ", \"fix\": " + json_string(fix) +                       //
         ", \"sample\": " + json_string({sample_of(cause)}) + "}";
}

std::string message_of(const Sign& sign) {
  return replace_all(replace_all(sign.pattern, "{", ""), "}", "");
}

std::string markdown(std::string_view prose) {
  return replace_all(replace_all(replace_all(prose, "_", "\\_"), "<", "&lt;"), "*", "\\*");
}

// One row for each message, with every cause that shows it.
std::string message_table() {
  std::vector<std::pair<std::string, Strings>> rows;
  for (const Cause& cause : all_causes()) {
    const std::string id(cause.id);
    for (const Sign& sign : cause.signs) {
      const std::string message = message_of(sign);
      auto row = std::find_if(rows.begin(), rows.end(),
                              [&](const auto& other) { return other.first == message; });
      if (row == rows.end()) row = rows.insert(row, {message, {}});
      row->second.push_back("[" + id + "](#" + id + ")");
    }
  }
  std::string table = "| Message | Cause |\n|---|---|\n";
  for (const auto& [message, links] : rows) {
    const std::string code = contains(message, "`") ? "`` " + message + " ``" : "`" + message + "`";
    table += "| " + code + " | " + join(links, ", ") + " |\n";
  }
  return table;
}

std::string cause_section(const Cause& cause) {
  std::string text = "\n### " + std::string(cause.id) + "\n\n" + markdown(cause.meaning) + "\n\n";
  text += "- **To tell:** " + markdown(cause.check) + "\n";
  text += "- **Fix:** " + markdown(cause.fix) + "\n";
  return text + "- **Recipe:** [`" + sample_of(cause) + "`](../" + sample_of(cause) + ")\n";
}

}  // namespace

std::string to_text(const Report& report) {
  Strings parts;
  for (const Finding& finding : report.findings) {
    parts.push_back(finding_text(finding, parts.size() + 1));
  }
  if (report.findings.empty()) parts.emplace_back("No finding.\n");
  for (const std::string& note : report.notes) parts.push_back("Note: " + printable(note) + "\n");
  return join(parts, "\n");
}

std::string to_json(const Report& report) {
  Strings findings;
  for (const Finding& finding : report.findings) findings.push_back(finding_json(finding));
  return "{\"findings\": [" + join(findings, ", ") + "]}\n";
}

std::string error_index() {
  std::string page = R"(# Index of errors

<!-- Made from doctor/causes.cpp by: scripts/doctor index > docs/errors.md -->

Search this page for a piece of your error. File names, symbol names and numbers will differ from
yours. Many causes share one message; the [doctor](doctor.md) reads the commands in your log to tell
them apart:

```sh
make 2>&1 | scripts/doctor log -
```

## Messages

)";
  page += message_table() + "\n## Causes\n";
  for (const Cause& cause : all_causes()) page += cause_section(cause);
  return page;
}

}  // namespace doctor
