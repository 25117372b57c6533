#include "line_reader.hpp"

#include <algorithm>
#include <utility>

#include "../text.hpp"

namespace doctor {
namespace {

constexpr char kEscape = '\x1b';
constexpr std::size_t kOverlapBytes = 2048;

// What compilers, web pages and editors put in place of plain characters.
constexpr std::pair<std::string_view, std::string_view> kPlainForms[] = {
    {"\u2018", "'"},  {"\u2019", "'"}, {"\u201c", "\""},
    {"\u201d", "\""}, {"\u00a0", " "}, {"\ufeff", ""},
};

}  // namespace

void LineReader::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    if (state_ == State::kText) bytes.remove_prefix(take_plain_text(bytes));
    if (bytes.empty()) break;
    const char byte = bytes.front();
    bytes.remove_prefix(1);
    if (byte == '\n' || byte == '\r') {
      end_line();
      if (byte == '\n') ++number_;
    } else {
      take(byte);
    }
  }
}

// Nearly all of a log is printable ASCII, which can be copied in runs. Returns the length taken.
std::size_t LineReader::take_plain_text(std::string_view bytes) {
  const std::size_t room = std::min(bytes.size(), kMaxLineBytes - text_.size());
  std::size_t length = 0;
  while (length < room && bytes[length] >= ' ' && bytes[length] <= '~') ++length;
  text_ += bytes.substr(0, length);
  return length;
}

void LineReader::take(char byte) {
  switch (state_) {
    case State::kText:
      take_text(byte);
      break;
    case State::kEscape:
      if (byte == '[') {
        state_ = State::kControlSequence;
      } else if (byte == ']') {
        state_ = State::kSystemCommand;
      } else if (byte >= '0') {  // what lies below '0' is the middle of a sequence, as in ESC ( B
        state_ = State::kText;
      }
      break;
    case State::kControlSequence:
      if (byte >= '@') state_ = State::kText;
      break;
    case State::kSystemCommand:
      if (byte == '\a') state_ = State::kText;
      if (byte == kEscape) state_ = State::kEscape;
      break;
  }
}

void LineReader::take_text(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  if (byte == kEscape) {
    state_ = State::kEscape;
  } else if (byte == '\t') {
    text_ += ' ';
  } else if (code >= ' ' && code != 0x7f) {
    text_ += byte;
    if (code >= 0x80) straighten_last_character();
  }
  if (text_.size() > kMaxLineBytes) {
    whole_ = false;
    consume_({number_, text_, whole_});
    text_.erase(0, text_.size() - kOverlapBytes);
  }
}

void LineReader::straighten_last_character() {
  for (const auto& [fancy, plain] : kPlainForms) {
    if (text_.back() == fancy.back() && ends_with(text_, fancy)) {
      text_.replace(text_.size() - fancy.size(), fancy.size(), plain);
      return;
    }
  }
}

void LineReader::end_line() {
  if (!text_.empty()) consume_({number_, text_, whole_});
  text_.clear();
  whole_ = true;
  state_ = State::kText;
}

}  // namespace doctor
