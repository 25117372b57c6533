// Cuts a line into cells, and reads a cell as a vertex number.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

using Cells = std::vector<std::string_view>;

// Stands for any run of spaces and tabs.
constexpr char kBlanks = ' ';

// The separator that follows the line's first cell: a comma, a semicolon, a bar or kBlanks. What
// comes later may be a decimal comma.
char separator_of_data(std::string_view line);

// The same for a line of names, which may hold spaces. Here it can be a tab, too.
char separator_of_names(std::string_view line);

// Cells lose their quotes and the blanks around them. A " #" starts a comment.
Cells split_cells(std::string_view line, char separator);

bool starts_like_number(std::string_view cell);
std::string lower_case(std::string_view text);

// Takes 12, and also 12.0 and 1.2e+01, as programs write a number that went through a float.
std::optional<std::int64_t> whole_number(std::string_view cell);

// Why whole_number() does not take this cell.
std::string why_not_a_vertex(std::string_view cell);
