// Reads a file's lines, and words errors with the file's name and the line's number.
#pragma once

#include <cstdint>
#include <fstream>
#include <string>
#include <string_view>

class TextFile {
 public:
  // Starts at the first line that is not blank.
  explicit TextFile(const std::string& path);

  bool at_end() const { return at_end_; }
  const std::string& line() const { return line_; }
  std::int64_t line_number() const { return line_number_; }
  bool at_comment() const;

  void next_line();       // Passes blank lines.
  void next_data_line();  // Passes comments too.

  // Throws BadInput. Line 0 stands for the file as a whole.
  [[noreturn]] void refuse_line(std::int64_t number, const std::string& why) const;
  [[noreturn]] void refuse(const std::string& why) const { refuse_line(line_number_, why); }

 private:
  bool read_line();

  std::string path_;
  std::filebuf bytes_;
  std::string line_;
  std::int64_t line_number_ = 0;
  bool at_end_ = false;
};

// The user's text in quotes, cut short and without control characters, for a message.
std::string excerpt(std::string_view text);
