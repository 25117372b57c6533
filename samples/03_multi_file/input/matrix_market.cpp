// Matrix Market's coordinate format: a banner, a size line, then a line for each entry.
// Entry (i, j) is an edge from i to j, whatever its value.

#include <algorithm>
#include <cstdlib>

#include "cells.hpp"
#include "graph_file.hpp"

namespace {

struct Banner {
  std::size_t values;  // On each entry's line.
  bool symmetric;
};

struct Size {
  std::int64_t vertices;
  std::int64_t entries;
};

Cells cells_of(const TextFile& file) {
  return split_cells(file.line(), separator_of_data(file.line()));
}

bool is_one_of(std::string_view word, const Cells& words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

Banner read_banner(const TextFile& file) {
  std::string text = lower_case(file.line());
  std::replace_if(text.begin(), text.end(), [](char c) { return c < 'a' || c > 'z'; }, ' ');
  Cells words = split_cells(text, kBlanks);
  words.resize(5);
  const std::string_view field = words[3];
  const std::string_view symmetry = words[4];

  if (words[2] == "array") file.refuse("this is a dense array; save it in coordinate format");
  if (words[1] != "matrix" || words[2] != "coordinate" ||
      !is_one_of(field, {"pattern", "integer", "real", "double", "complex"}) ||
      !is_one_of(symmetry, {"general", "symmetric", "skew", "hermitian"})) {
    file.refuse("expected a banner such as '%%MatrixMarket matrix coordinate pattern general'");
  }
  const std::size_t values = field == "complex" ? 2 : 1;
  return {field == "pattern" ? 0 : values, symmetry != "general"};
}

Size read_size(const TextFile& file) {
  if (file.at_end()) file.refuse("the file is truncated: it ends before its size line");
  const Cells cells = cells_of(file);
  if (cells.size() != 3) {
    file.refuse("expected the numbers of rows, columns and entries, not " + excerpt(file.line()));
  }
  const auto count = [&](std::string_view cell) {
    const auto number = whole_number(cell);
    if (!number) file.refuse(excerpt(cell) + " is not a count from 0 to 10^9");
    return *number;
  };
  const Size size{count(cells[0]), count(cells[2])};
  if (count(cells[1]) != size.vertices) file.refuse("the matrix is not square, as a graph's is");
  if (size.vertices == 0) file.refuse("the graph has no vertices");
  return size;
}

bool is_value(std::string_view cell) {
  const std::string lower = lower_case(cell);
  return starts_like_number(cell) || is_one_of(lower, {"nan", "-nan", "inf", "-inf"});
}

Edge read_entry(const TextFile& file, const Banner& banner, std::int64_t vertices) {
  Cells cells = cells_of(file);
  cells.resize(2 + banner.values);
  const auto vertex = [&](std::string_view cell) {
    const auto number = whole_number(cell);
    if (!number) file.refuse(why_not_a_vertex(cell));
    if (*number < 1 || *number > vertices) {
      file.refuse("vertex " + std::to_string(*number) + " is not from 1 to " +
                  std::to_string(vertices));
    }
    return static_cast<Vertex>(*number - 1);
  };
  const Edge edge{vertex(cells[0]), vertex(cells[1])};
  if (!std::all_of(cells.begin() + 2, cells.end(), is_value)) {
    file.refuse(excerpt(file.line()) + " lacks the value that the banner promises");
  }
  return edge;
}

}  // namespace

GraphFile read_matrix_market(TextFile& file, double memory_bytes) {
  const Banner banner = read_banner(file);
  file.next_data_line();
  const Size size = read_size(file);
  require_room(file, size.vertices, size.entries, memory_bytes);

  GraphFile graph{{size.vertices, 1, {}}, {}, banner.symmetric};
  const std::string promised = std::to_string(size.entries) + " entries that its header promises";
  for (std::int64_t entry = 0; entry < size.entries; ++entry) {
    file.next_data_line();
    if (file.at_end()) {
      file.refuse("the file is truncated: it has " + std::to_string(entry) + " of the " + promised);
    }
    graph.edges.push_back(read_entry(file, banner, size.vertices));
  }
  file.next_data_line();
  if (!file.at_end()) file.refuse("the file goes on after the " + promised);
  return graph;
}
