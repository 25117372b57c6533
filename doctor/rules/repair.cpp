#include "repair.hpp"

#include <set>

namespace doctor {
namespace {

// CMake's "ar qc" appends, because CMake removes the archive first. A second run must replace.
Command rerunnable(Command command) {
  if (command.tool() == Tool::kArchiver && contains(command.words()[1].text, "q")) {
    command.replace(1, 1, {replace_all(command.words()[1].text, "q", "r")});
  }
  return command;
}

}  // namespace

Command& Repair::edit(const Command& original) {
  return edited_.try_emplace(&original, original).first->second;
}

const Command& Repair::current(const Command& original) const {
  const auto found = edited_.find(&original);
  return found == edited_.end() ? original : found->second;
}

void Repair::add_before(const Command& anchor, const Command& command) {
  added_before_[&anchor].push_back(command);
}

std::vector<Command> Repair::commands_to_run() const {
  // Compiles go first: a corrected device link may need an object that the log compiled after it.
  std::vector<Command> compiles;
  std::vector<Command> others;
  std::set<const Command*> rerun;
  for (const Command* command : build_.commands()) {
    if (const auto added = added_before_.find(command); added != added_before_.end()) {
      append(others, added->second);
    }
    const auto is_remade = [&](const Input& input) {
      return rerun.count(build_.maker_of(input.name, *command)) > 0;
    };
    if (edited_.count(command) > 0 || (!rerun.empty() && any(command->inputs(), is_remade))) {
      rerun.insert(command);
      (command->step() == Step::kCompile ? compiles : others)
          .push_back(rerunnable(current(*command)));
    }
  }
  append(compiles, others);
  if (last_) compiles.push_back(*last_);
  return compiles;
}

Strings Repair::script() const {
  const std::vector<Command> commands = commands_to_run();
  const bool all_absolute =
      !any(commands, [](const Command& command) { return !starts_with(command.directory, "/"); });

  Strings lines;
  std::set<std::string> written;  // Ninja echoes a failing command twice
  std::string directory;
  for (const Command& command : commands) {
    const std::string enter = "cd " + shell_quote(command.directory);
    if (!written.insert(enter + command.text()).second) continue;
    if (all_absolute && command.directory != directory) {
      directory = command.directory;
      lines.push_back(enter);
    }
    const bool in_place = all_absolute || command.directory.empty();
    lines.push_back(in_place ? command.text() : "(" + enter + " && " + command.text() + ")");
  }
  return lines;
}

}  // namespace doctor
