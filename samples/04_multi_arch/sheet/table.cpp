#include "table.hpp"

#include <algorithm>

#include "common/errors.hpp"
#include "number.hpp"
#include "text.hpp"

namespace {

constexpr int kMaxTitleRows = 100;

// "Rate (%)" and "Spot [$]" name the columns rate and spot.
std::string column_name(std::string_view heading) {
  std::string name = lowercase(trimmed(heading));
  std::string_view rest = name;
  const Choices units = {"%", "$", "\u20ac", "\u00a3", "\u00a5"};
  const bool bracketed = strip_suffix(rest, {")", "]"});
  if (!strip_suffix(rest, units) || (bracketed && !strip_suffix(rest, {"(", "["}))) return name;
  return std::string(trimmed(rest));
}

std::vector<std::string_view> missing_names(const Table& table,
                                            const std::vector<std::string_view>& names) {
  std::vector<std::string_view> missing;
  for (const std::string_view name : names) {
    if (table.find_column(name) < 0) missing.push_back(name);
  }
  return missing;
}

std::string joined(const std::vector<std::string_view>& names) {
  std::string list;
  for (const std::string_view name : names) list += (list.empty() ? "" : ", ") + std::string(name);
  return list;
}

// Sets the table's delimiter and header, and returns a reader of the rows below.
CsvReader find_header(Table& table, std::string_view text,
                      const std::vector<std::string_view>& names) {
  std::string complaint = "no row names the columns " + joined(names);
  std::size_t fewest_missing = names.size();
  for (const char delimiter : {',', ';', '\t'}) {
    table.delimiter = delimiter;
    CsvReader reader(text, delimiter);
    for (int titles = 0; titles <= kMaxTitleRows && reader.next(table.header); ++titles) {
      const std::vector<std::string_view> missing = missing_names(table, names);
      if (missing.empty()) return reader;
      if (missing.size() >= fewest_missing) continue;
      fewest_missing = missing.size();
      complaint = "line " + std::to_string(table.header.line) +
                  ": the header has no column named " + joined(missing);
    }
  }
  throw BadInput(complaint);
}

void refuse_repeated_names(const Table& table, const std::vector<std::string_view>& names) {
  for (int column = 0; column < static_cast<int>(table.header.cells.size()); ++column) {
    const std::string name = column_name(table.header.cells[column]);
    const bool needed = std::find(names.begin(), names.end(), name) != names.end();
    if (needed && table.find_column(name) != column) {
      throw BadInput(describe_cell(table, table.header, column) +
                     ": a second column of this name; rename one");
    }
  }
}

void refuse_open_quote(const Table& table, const Row& row) {
  if (row.open_quote < 0) return;
  throw BadInput(describe_cell(table, row, row.open_quote) + ": the quote is never closed");
}

// A row of labelled sums, with nothing else in it that is text.
bool is_total(const Row& row) {
  int labels = 0;
  for (const std::string& cell : row.cells) {
    std::string_view text = trimmed(cell);
    strip_suffix(text, {":"});
    const std::string word = lowercase(text);
    if (word == "total" || word == "totals" || word == "grand total" || word == "sum") {
      ++labels;
    } else if (!word.empty() && !read_number(word).is_valid()) {
      return false;
    }
  }
  return labels > 0;
}

// A cell too many is most often half of a number, and then the cells before it are misplaced too.
void fit_under_header(const Table& table, Row& row) {
  const int width = static_cast<int>(table.header.cells.size());
  const int cells = static_cast<int>(row.cells.size());
  for (int column = width; column < cells; ++column) {
    if (trimmed(row.cells[column]).empty()) continue;
    throw BadInput(describe_cell(table, row, column) + ": more cells than the header has; " +
                   "put quotes around any value with a '" + table.delimiter + "' in it");
  }
  row.cells.resize(width);
}

}  // namespace

int Table::find_column(std::string_view name) const {
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    if (column_name(header.cells[column]) == name) return static_cast<int>(column);
  }
  return -1;
}

Table parse_table(std::string_view text, const std::vector<std::string_view>& names) {
  Table table;
  table.byte_order_mark = strip_prefix(text, {kByteOrderMark});
  CsvReader reader = find_header(table, text, names);
  refuse_open_quote(table, table.header);
  refuse_repeated_names(table, names);
  for (Row row; reader.next(row);) {
    refuse_open_quote(table, row);
    fit_under_header(table, row);
    table.rows.push_back(row);
  }
  if (!table.rows.empty() && is_total(table.rows.back())) table.rows.pop_back();
  return table;
}

std::string describe_cell(const Table& table, const Row& row, int column) {
  const std::vector<std::string>& headings = table.header.cells;
  std::string place = "line " + std::to_string(row.line) + ", column " + std::to_string(column + 1);
  if (column >= static_cast<int>(headings.size())) return place;
  return place + " (" + excerpt(headings[column]) + ")";
}
