#include "csv.hpp"

#include <algorithm>
#include <iomanip>

#include "text.hpp"

namespace {

bool is_blank(const Row& row) {
  const auto blank = [](const std::string& cell) { return trimmed(cell).empty(); };
  return row.open_quote < 0 && std::all_of(row.cells.begin(), row.cells.end(), blank);
}

}  // namespace

bool CsvReader::next(Row& row) {
  while (!rest_.empty()) {
    row = {line_, {}, -1};
    do {
      read_cell(row);
    } while (skip(delimiter_));
    skip('\r');
    skip('\n');
    if (!is_blank(row)) return true;
  }
  return false;
}

// A quote is special only at the start of a cell, so 5" disks need none around them.
void CsvReader::read_cell(Row& row) {
  std::string spaces;
  while (skip(' ')) spaces += ' ';
  if (!skip('"')) {
    row.cells.push_back(spaces + read_bare());
    return;
  }

  const int first_line = line_;
  std::string cell;
  bool closed = read_quoted(cell);
  if (const std::string tail = read_bare(); !trimmed(tail).empty()) {
    // On one line this is text, as in "Big" Bank. Over several, a stray quote has swallowed rows.
    cell = '"' + cell + '"' + tail;
    closed = line_ == first_line;
  }
  if (!closed && row.open_quote < 0) row.open_quote = static_cast<int>(row.cells.size());
  row.cells.push_back(cell);
}

std::string CsvReader::read_bare() {
  std::string text;
  while (!rest_.empty() && rest_[0] != delimiter_ && rest_[0] != '\r' && rest_[0] != '\n') {
    text += take();
  }
  return text;
}

// Returns whether there was a closing quote. Two quotes in a row stand for one.
bool CsvReader::read_quoted(std::string& cell) {
  while (!rest_.empty()) {
    const char c = take();
    if (c == '"' && !skip('"')) return true;
    cell += c;
  }
  return false;
}

bool CsvReader::skip(char expected) {
  if (rest_.empty() || rest_[0] != expected) return false;
  take();
  return true;
}

char CsvReader::take() {
  const char c = rest_[0];
  rest_.remove_prefix(1);
  if (c == '\n' || (c == '\r' && rest_.substr(0, 1) != "\n")) ++line_;
  return c;
}

void write_row(std::ostream& out, const std::vector<std::string>& cells, char delimiter) {
  // Other delimiters are quoted too, since a spreadsheet may be set to split at any of them.
  const std::string special = delimiter == ',' ? "\"\r\n,;\t" : "\"\r\n;\t";
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i > 0) out << delimiter;
    if (cells[i].find_first_of(special) == std::string::npos) {
      out << cells[i];
    } else {
      out << std::quoted(cells[i], '"', '"');
    }
  }
  out << '\n';
}
