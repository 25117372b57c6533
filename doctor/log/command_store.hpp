// Keeps the lines of a log that may be commands, in bounded memory.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "command.hpp"

namespace doctor {

class CommandStore {
 public:
  // A full store keeps the commands that came last before the first error.
  void add(std::size_t line, std::string text, std::string directory, bool after_error);

  std::vector<Command> commands() const;  // in the order of the log
  bool overflowed() const { return overflowed_; }

 private:
  // Each kind has its own room, so that a flood of compiles cannot push out the links.
  enum class Kind { kCudaCompile, kCudaLink, kHostCompile, kHostLink, kOther };

  // Parsing waits until the end, when most lines of a huge log have been dropped.
  struct Entry {
    std::size_t line;
    std::string text;
    std::string directory;
    std::size_t parsed_bytes;  // an estimate
  };

  struct Shelf {
    std::deque<Entry> entries;
    std::size_t parsed_bytes = 0;
  };

  static Kind kind_of(const std::string& text);

  std::map<Kind, Shelf> shelves_;
  bool overflowed_ = false;
};

}  // namespace doctor
