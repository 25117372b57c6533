#include "text_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "common/errors.hpp"

namespace {

constexpr std::size_t kMaxLineBytes = 1'000'000;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool is_control(unsigned char c) {
  return c < ' ' && c != '\t';
}

// A cell such as #N/A stands where a vertex was meant to, and its row must not vanish as a comment.
bool is_spreadsheet_error(std::string_view line) {
  if (line.empty() || line[0] != '#') return false;
  const std::string_view cell = line.substr(0, line.find_first_of(",;\t"));
  const auto errors = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"};
  return std::find(errors.begin(), errors.end(), cell) != errors.end();
}

bool is_folder(const std::string& path) {
  return access((path + "/").c_str(), F_OK) == 0;
}

}  // namespace

TextFile::TextFile(const std::string& path) : path_(path) {
  if (is_folder(path)) refuse("it is a folder");
  if (bytes_.open(path, std::ios::in | std::ios::binary) == nullptr) refuse(std::strerror(errno));
  next_line();
}

bool TextFile::at_comment() const {
  if (is_spreadsheet_error(line_)) return false;
  // A spreadsheet quotes a comment that has a comma in it.
  const std::size_t start = line_.find_first_not_of(" \t\"");
  if (start == std::string::npos) return false;
  return line_[start] == '#' || line_[start] == '%' || line_.compare(start, 2, "//") == 0;
}

void TextFile::next_line() {
  // A spreadsheet writes an empty row as its separators alone.
  do {
    at_end_ = !read_line();
  } while (!at_end_ && line_.find_first_not_of(" \t,;|\"") == std::string::npos);
}

void TextFile::next_data_line() {
  do {
    next_line();
  } while (at_comment());
}

// A line ends with LF, CRLF or CR.
bool TextFile::read_line() {
  line_.clear();
  if (bytes_.sgetc() == EOF) return false;
  ++line_number_;

  int c = bytes_.sbumpc();
  for (; c != EOF && c != '\n' && c != '\r'; c = bytes_.sbumpc()) {
    if (c == '\0') refuse("not plain text; unpack it if it is compressed, or save it as UTF-8");
    if (line_.size() == kMaxLineBytes) refuse("the line is longer than 1 MB");
    line_ += static_cast<char>(c);
  }
  if (c == '\r' && bytes_.sgetc() == '\n') bytes_.sbumpc();
  if (line_.compare(0, kByteOrderMark.size(), kByteOrderMark) == 0) {
    line_.erase(0, kByteOrderMark.size());
  }
  return true;
}

void TextFile::refuse_line(std::int64_t number, const std::string& why) const {
  const std::string where = number == 0 ? "" : ", line " + std::to_string(number);
  throw BadInput(path_ + where + ": " + why);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kShown = 40;
  std::string shown(text.substr(0, kShown));
  std::replace_if(shown.begin(), shown.end(), is_control, '?');
  return "'" + shown + (text.size() > kShown ? "...'" : "'");
}
