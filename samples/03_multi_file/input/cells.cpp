#include "cells.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "text_file.hpp"

namespace {

constexpr auto kNowhere = std::string_view::npos;

// From here on, spreadsheets round what they write: 123456789012 becomes 1.23457E+11.
constexpr double kFirstRounded = 1e11;

bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

bool is_punctuation(char c) {
  return c == ',' || c == ';' || c == '|';
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view unquote(std::string_view cell) {
  const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return quoted ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

// The position of the first character outside quotes that `wanted` accepts, or the text's size.
template <typename Wanted>
std::size_t find_unquoted(std::string_view text, const Wanted& wanted) {
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') quoted = !quoted;
    if (!quoted && wanted(text[at])) return at;
  }
  return text.size();
}

std::string_view without_comment(std::string_view line) {
  const std::size_t hash = find_unquoted(line, [](char c) { return c == '#'; });
  const bool after_space = hash != 0 && hash != line.size() && line[hash - 1] == ' ';
  return after_space ? line.substr(0, hash) : line;
}

// 1.000 is one in London and a thousand in Berlin.
bool may_group_thousands(std::string_view cell) {
  const std::size_t point = cell.find_first_of(".,");
  return point <= 3 && cell.size() == point + 4 && cell[0] != '0' &&
         cell.find_first_not_of("0123456789.,") == kNowhere;
}

}  // namespace

char separator_of_data(std::string_view line) {
  line = trim(line);
  const std::size_t end =
      find_unquoted(line, [](char c) { return is_blank(c) || is_punctuation(c); });
  const std::string_view rest = trim(line.substr(end));
  return !rest.empty() && is_punctuation(rest.front()) ? rest.front() : kBlanks;
}

char separator_of_names(std::string_view line) {
  line = trim(line);
  const std::size_t at = find_unquoted(line, [](char c) { return c == '\t' || is_punctuation(c); });
  return at < line.size() ? line[at] : kBlanks;
}

Cells split_cells(std::string_view line, char separator) {
  const auto separates = [=](char c) {
    return separator == kBlanks ? is_blank(c) : c == separator;
  };
  Cells cells;
  cells.reserve(4);
  line = without_comment(line);
  while (!line.empty()) {
    const std::size_t end = find_unquoted(line, separates);
    if (end > 0 || separator != kBlanks) cells.push_back(unquote(trim(line.substr(0, end))));
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

bool starts_like_number(std::string_view cell) {
  const std::size_t at = cell.find_first_not_of("+-.");
  return at != kNowhere && std::isdigit(static_cast<unsigned char>(cell[at])) != 0;
}

std::string lower_case(std::string_view text) {
  std::string lower;
  for (const unsigned char c : text) lower += static_cast<char>(std::tolower(c));
  return lower;
}

std::optional<std::int64_t> whole_number(std::string_view cell) {
  std::int64_t integer = 0;
  const auto [stop, error] = std::from_chars(cell.begin(), cell.end(), integer);
  if (error == std::errc() && stop == cell.end() && integer >= 0) return integer;

  const bool decimal = cell.find_first_not_of("0123456789.eE+-") == kNowhere;
  if (cell.empty() || !decimal || may_group_thousands(cell)) return {};
  const std::string text(cell);
  char* rest = nullptr;
  const double real = std::strtod(text.c_str(), &rest);
  if (*rest != '\0' || real < 0 || real >= kFirstRounded || real != std::floor(real)) return {};
  return static_cast<std::int64_t>(real);
}

std::string why_not_a_vertex(std::string_view cell) {
  if (cell.empty()) return "an edge needs two vertices, and one is missing";
  if (may_group_thousands(cell)) {
    return excerpt(cell) + " may be a decimal or thousands; write vertices as plain digits";
  }
  return excerpt(cell) + " is not a vertex, which is a whole number from 0 to 2^63 - 1 in digits";
}
