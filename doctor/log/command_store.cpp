#include "command_store.hpp"

#include <algorithm>
#include <utility>

#include "link_error.hpp"

namespace doctor {
namespace {

constexpr std::size_t kShelfBytes = std::size_t{8} << 20;

std::size_t size_when_parsed(const std::string& text, const std::string& directory) {
  const std::size_t words = 1 + std::count(text.begin(), text.end(), ' ');
  return sizeof(Command) + words * (sizeof(Word) + sizeof(Input)) + 3 * text.size() +
         directory.size();
}

}  // namespace

CommandStore::Kind CommandStore::kind_of(const std::string& text) {
  const bool compiles = contains_any(text, {"-c ", "-dc "});
  if (contains(text, "nvcc")) return compiles ? Kind::kCudaCompile : Kind::kCudaLink;
  if (compiles) return Kind::kHostCompile;
  return contains_any(text, {"-o ", ".o "}) ? Kind::kHostLink : Kind::kOther;
}

void CommandStore::add(std::size_t line, std::string text, std::string directory,
                       bool after_error) {
  Shelf& shelf = shelves_[kind_of(text)];
  if (shelf.parsed_bytes > kShelfBytes) {
    overflowed_ = true;
    if (after_error) return;
  }
  while (shelf.parsed_bytes > kShelfBytes) {
    shelf.parsed_bytes -= shelf.entries.front().parsed_bytes;
    shelf.entries.pop_front();
  }
  const std::size_t bytes = size_when_parsed(text, directory);
  shelf.parsed_bytes += bytes;
  shelf.entries.push_back({line, std::move(text), std::move(directory), bytes});
}

std::vector<Command> CommandStore::commands() const {
  std::multimap<std::size_t, const Entry*> by_line;
  for (const auto& [kind, shelf] : shelves_) {
    for (const Entry& entry : shelf.entries) by_line.emplace(entry.line, &entry);
  }
  std::vector<Command> commands;
  for (const auto& [line, entry] : by_line) {
    for (Command& command : commands_in(entry->text, entry->directory)) {
      command.line = line;
      command.echo = excerpt(line, entry->text).text;
      commands.push_back(std::move(command));
    }
  }
  return commands;
}

}  // namespace doctor
