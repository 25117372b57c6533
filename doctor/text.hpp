// Small helpers for text, file names and lists.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace doctor {

using Strings = std::vector<std::string>;
using Choices = std::initializer_list<std::string_view>;

bool contains(std::string_view text, std::string_view part);
bool starts_with(std::string_view text, std::string_view prefix);
bool ends_with(std::string_view text, std::string_view suffix);
bool contains_any(std::string_view text, Choices parts);
bool starts_with_any(std::string_view text, Choices prefixes);
bool ends_with_any(std::string_view text, Choices suffixes);
bool is_one_of(std::string_view text, Choices choices);

bool is_digit(char c);
bool is_upper(char c);
bool is_name_character(char c);  // a letter, a digit or '_'

std::string_view trim(std::string_view text);
std::string_view before(std::string_view text, std::string_view mark);  // all, if there is no mark
std::string_view after(std::string_view text, std::string_view mark);   // nothing, if there is none
Strings split(std::string_view text, char separator);                   // leaves out empty parts
std::string join(const Strings& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// The decimal number that the text starts with, or 0.
int leading_number(std::string_view text);

// Valid UTF-8 that cannot steer a terminal: control characters and broken bytes become '?'.
std::string printable(std::string_view text);

std::string_view base_name(std::string_view path);
std::string_view stem(std::string_view path);  // the base name without its last extension
bool is_object(std::string_view path);
bool is_archive(std::string_view path);
bool is_shared_library(std::string_view path);

enum class Language { kUnknown, kC, kCxx, kCuda, kFortran };
Language language_of(std::string_view path);

template <typename List, typename Test>
bool any(const List& list, Test test) {
  for (const auto& item : list) {
    if (test(item)) return true;
  }
  return false;
}

template <typename List, typename Test>
List filter(const List& list, Test test) {
  List kept;
  for (const auto& item : list) {
    if (test(item)) kept.push_back(item);
  }
  return kept;
}

template <typename Item>
bool includes(const std::vector<Item>& list, const Item& wanted) {
  return any(list, [&](const Item& item) { return item == wanted; });
}

template <typename Item>
void append(std::vector<Item>& list, const std::vector<Item>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

template <typename Item>
void add_once(std::vector<Item>& list, const Item& item) {
  if (!includes(list, item)) list.push_back(item);
}

}  // namespace doctor
