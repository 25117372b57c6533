// Cuts a stream into clean lines, holding no more than one line of bounded length.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace doctor {

constexpr std::size_t kMaxLineBytes = 256 * 1024;

struct Line {
  std::size_t number;
  std::string_view text;
  bool whole;  // false for a piece of a line that is longer than kMaxLineBytes
};

// Colour codes and control characters are dropped, curly quotes straightened, and a carriage
// return ends a line. An overlong line arrives in pieces that overlap, so that no message is cut.
class LineReader {
 public:
  explicit LineReader(std::function<void(const Line&)> consume) : consume_(std::move(consume)) {}

  void feed(std::string_view bytes);
  void finish() { end_line(); }

 private:
  enum class State { kText, kEscape, kControlSequence, kSystemCommand };

  std::size_t take_plain_text(std::string_view bytes);
  void take(char byte);
  void take_text(char byte);
  void straighten_last_character();
  void end_line();

  std::function<void(const Line&)> consume_;
  std::string text_;
  std::size_t number_ = 1;
  bool whole_ = true;
  State state_ = State::kText;
};

}  // namespace doctor
