// Rows of cells to and from CSV, as spreadsheets write it. Bytes are never decoded or changed.
#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

struct Row {
  int line = 0;  // Where the row begins, counted from 1.
  std::vector<std::string> cells;
  int open_quote = -1;  // The cell, if any, that begins with a quote that is never closed.
};

// Reads quoted cells, which may span lines, and any kind of line ending.
class CsvReader {
 public:
  CsvReader(std::string_view text, char delimiter) : rest_(text), delimiter_(delimiter) {}

  // Reads the next row that is not blank. Returns false at the end of the text.
  bool next(Row& row);

 private:
  void read_cell(Row& row);
  std::string read_bare();
  bool read_quoted(std::string& cell);
  bool skip(char expected);
  char take();

  std::string_view rest_;
  char delimiter_;
  int line_ = 1;
};

void write_row(std::ostream& out, const std::vector<std::string>& cells, char delimiter);
