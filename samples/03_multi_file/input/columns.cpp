#include "columns.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <string>

namespace {

constexpr std::size_t kMaxHeadings = 20;

using Names = std::initializer_list<std::string_view>;
const Names kFromNames{"source", "src", "from", "start", "origin", "sender", "u", "1", "a"};
const Names kToNames{"target", "dst", "to",        "end",      "dest", "destination",
                     "tgt",    "v",   "recipient", "receiver", "2",    "b"};
const Names kOtherNames{"",         "weight", "w",     "value",  "cost",
                        "distance", "length", "count", "rating", "sign",
                        "time",     "date",   "type",  "label",  "timestamp"};

// A line above the first edge.
struct Heading {
  std::int64_t line_number;
  char separator;
  std::vector<std::string> cells;
};

// "FromNodeId" and "from_vertex" both give "from".
std::string bare_name(std::string_view cell) {
  if (starts_like_number(cell)) return "number";
  std::string name;
  for (const unsigned char c : lower_case(cell)) {
    if (std::isalnum(c) != 0) name += static_cast<char>(c);
  }
  for (const std::string_view filler : {"node", "vertex", "id"}) {
    const std::size_t at = name.find(filler);
    if (at != std::string::npos && name != filler) name.erase(at, filler.size());
  }
  return name;
}

bool is_named(std::string_view cell, Names names) {
  return std::find(names.begin(), names.end(), bare_name(cell)) != names.end();
}

// The earlier a name stands in `names`, the surer it is: "source" wins over "start".
std::optional<std::size_t> column_named(const Heading& heading, Names names) {
  for (const std::string_view name : names) {
    for (std::size_t column = 0; column < heading.cells.size(); ++column) {
      if (bare_name(heading.cells[column]) == name) return column;
    }
  }
  return {};
}

bool starts_with_two_numbers(const Cells& cells) {
  return cells.size() >= 2 && starts_like_number(cells[0]) && starts_like_number(cells[1]);
}

// A heading with a number in a vertex's place is more likely an edge that went wrong.
bool is_broken_edge(const Heading& heading) {
  const auto& cells = heading.cells;
  if (cells.empty()) return false;
  return starts_like_number(cells[0]) || (cells.size() == 2 && starts_like_number(cells[1]));
}

[[noreturn]] void refuse_as_edge(const TextFile& file, const Heading& heading) {
  std::vector<std::string> cells = heading.cells;
  cells.resize(2);
  file.refuse_line(heading.line_number, why_not_a_vertex(cells[whole_number(cells[0]) ? 1 : 0]));
}

// With names that we do not know, the vertices are the two columns that are nothing else.
Columns columns_left_over(const TextFile& file, const Heading& header) {
  if (header.cells.size() == 2) return {0, 1, true, header.separator};
  std::vector<std::size_t> left;
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    if (!is_named(header.cells[column], kOtherNames)) left.push_back(column);
  }
  if (left.size() != 2) {
    file.refuse_line(header.line_number,
                     "cannot tell which columns hold the vertices; name them source and target");
  }
  return {left[0], left[1], true, header.separator};
}

// R's write.table starts each row with its name in quotes, and has no name for that column.
void refuse_row_names(const TextFile& file, const Heading& header, std::size_t width) {
  if (width < 3 || width != header.cells.size() + 1 || file.line()[0] != '"') return;
  file.refuse("the row has one cell more than the header; save the file without row names");
}

// The file is at the line after the heading.
std::optional<Columns> columns_named_by(const TextFile& file, const Heading& heading) {
  const auto from = column_named(heading, kFromNames);
  const auto to = column_named(heading, kToNames);
  if (!from || !to) return {};

  // A title such as "Roads from east to west" has more words than the rows have cells.
  const Columns columns{*from, *to, true, heading.separator};
  const std::size_t width = columns.split(file.line()).size();
  if (heading.separator == kBlanks && heading.cells.size() > width && !file.at_end()) return {};
  refuse_row_names(file, heading, width);
  return columns;
}

// No heading names the vertices, and the file is at its first edge, which has `width` cells.
Columns columns_without_names(const TextFile& file, const std::vector<Heading>& headings,
                              std::size_t width) {
  for (const Heading& heading : headings) {
    if (is_broken_edge(heading)) refuse_as_edge(file, heading);
  }
  const auto as_wide = [&](const Heading& heading) { return heading.cells.size() == width; };
  if (headings.empty()) return {};
  refuse_row_names(file, headings.back(), width);
  if (!as_wide(headings.back())) return {};
  if (std::count_if(headings.begin(), headings.end(), as_wide) > 1) {
    refuse_as_edge(file, headings.back());
  }
  return columns_left_over(file, headings.back());
}

}  // namespace

Cells Columns::split(std::string_view line) const {
  const bool as_header = separator != kBlanks && line.find(separator) != std::string_view::npos;
  return split_cells(line, as_header ? separator : separator_of_data(line));
}

Columns find_columns(TextFile& file) {
  std::vector<Heading> headings;
  while (!file.at_end() && headings.size() < kMaxHeadings) {
    const Cells as_data = Columns{}.split(file.line());
    if (starts_with_two_numbers(as_data)) {
      return columns_without_names(file, headings, as_data.size());
    }

    const char separator = separator_of_names(file.line());
    const Cells cells = split_cells(file.line(), separator);
    headings.push_back({file.line_number(), separator, {cells.begin(), cells.end()}});
    file.next_data_line();
    if (const auto columns = columns_named_by(file, headings.back())) return *columns;
  }

  // Of several lines that are no edges, the first may well be a header.
  if (headings.size() > 1) refuse_as_edge(file, headings[is_broken_edge(headings[0]) ? 0 : 1]);
  if (headings.size() == 1) refuse_as_edge(file, headings[0]);
  return {};
}
