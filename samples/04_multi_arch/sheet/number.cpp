#include "number.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "text.hpp"

namespace {

constexpr std::string_view kDigits = "0123456789";

// Moves the digits that `text` begins with to the end of `plain`, and counts them.
std::size_t move_digits(std::string_view& text, std::string& plain) {
  const std::size_t count = std::min(text.find_first_not_of(kDigits), text.size());
  plain += text.substr(0, count);
  text.remove_prefix(count);
  return count;
}

// Rewrites an unsigned number the way strtod wants it, and then lets strtod read it.
std::optional<double> read_digits(std::string_view text, std::string_view decimal_mark,
                                  std::string_view group_mark) {
  std::string plain;
  const std::size_t leading = move_digits(text, plain);
  const bool may_have_groups = leading >= 1 && leading <= 3 && plain[0] != '0';
  while (strip_prefix(text, {group_mark, " ", "\u00a0", "\u202f", "'", "\u2019"})) {
    if (!may_have_groups || move_digits(text, plain) != 3) return std::nullopt;
  }
  const bool grouped = plain.size() > leading;
  if (strip_prefix(text, {decimal_mark})) {
    plain += '.';
    move_digits(text, plain);
  }
  const bool exponent = !grouped && strip_prefix(text, {"e", "E"});
  if (plain.empty() || (!exponent && !text.empty())) return std::nullopt;
  if (exponent) plain += "e" + std::string(text);

  char* end = nullptr;
  const double value = std::strtod(plain.c_str(), &end);
  return *end == '\0' ? std::optional(value) : std::nullopt;
}

// Returns whether the sign is a minus. Accountants write one as parentheses, or after the digits.
bool strip_sign(std::string_view& text) {
  std::string_view inside = text;
  if (strip_prefix(inside, {"("}) && strip_suffix(inside, {")"})) {
    text = inside;
    return true;
  }
  if (strip_prefix(text, {"+"})) return false;
  return strip_prefix(text, {"-", "\u2212"}) || strip_suffix(text, {"-"});
}

}  // namespace

Number read_number(std::string_view cell) {
  const Choices currencies = {"$", "\u20ac", "\u00a3", "\u00a5"};
  std::string_view text = trimmed(cell);
  const bool negative = strip_sign(text);

  Number number;
  number.percent = strip_suffix(text, {"%"});
  number.money = strip_prefix(text, currencies) || strip_suffix(text, currencies);
  number.with_point = read_digits(trimmed(text), ".", ",");
  number.with_comma = read_digits(trimmed(text), ",", ".");
  if (negative && number.with_point) number.with_point = -*number.with_point;
  if (negative && number.with_comma) number.with_comma = -*number.with_comma;
  return number;
}
