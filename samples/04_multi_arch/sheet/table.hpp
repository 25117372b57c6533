// Finds a table in a CSV file, by the names of its columns.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "csv.hpp"

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

struct Table {
  bool byte_order_mark = false;
  char delimiter = ',';
  Row header;
  std::vector<Row> rows;  // As wide as the header, and none of them blank.

  // The position of the column with this name, or -1.
  int find_column(std::string_view name) const;
};

// The header is the first row that has all of `names`, which are in lower case. Titles above it
// and a last row of totals are dropped. Throws BadInput if there is none, or a row does not fit it.
Table parse_table(std::string_view text, const std::vector<std::string_view>& names);

// "line 3, column 5 (rate)"
std::string describe_cell(const Table& table, const Row& row, int column);
