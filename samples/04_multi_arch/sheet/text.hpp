// Small string helpers that C++17 lacks.
#pragma once

#include <cctype>
#include <initializer_list>
#include <string>
#include <string_view>

using Choices = std::initializer_list<std::string_view>;

// Removes the first of `choices` that `text` begins with, and returns whether there was one.
inline bool strip_prefix(std::string_view& text, Choices choices) {
  for (const std::string_view prefix : choices) {
    if (text.substr(0, prefix.size()) != prefix) continue;
    text.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

inline bool strip_suffix(std::string_view& text, Choices choices) {
  for (const std::string_view suffix : choices) {
    if (text.size() < suffix.size() || text.substr(text.size() - suffix.size()) != suffix) continue;
    text.remove_suffix(suffix.size());
    return true;
  }
  return false;
}

inline std::string_view trimmed(std::string_view text) {
  const Choices spaces = {" ", "\t", "\r", "\n", "\u00a0", "\u202f"};
  while (strip_prefix(text, spaces) || strip_suffix(text, spaces)) {
  }
  return text;
}

inline std::string lowercase(std::string_view text) {
  std::string lower;
  for (const unsigned char c : text) lower += static_cast<char>(std::tolower(c));
  return lower;
}

// A user's text, made fit for a message of one line.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  text = trimmed(text);
  std::string shown;
  for (const unsigned char c : text.substr(0, kLongest)) {
    shown += std::iscntrl(c) != 0 ? ' ' : static_cast<char>(c);
  }
  return text.size() > kLongest ? shown + "..." : shown;
}
