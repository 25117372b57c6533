#include "graph_file.hpp"

#include <algorithm>
#include <cmath>

#include "cells.hpp"

namespace {

bool starts_with(const std::string& text, const std::string& start) {
  return text.compare(0, start.size(), start) == 0;
}

bool ends_with(const std::string& text, const std::string& end) {
  return text.size() >= end.size() && text.compare(text.size() - end.size(), end.size(), end) == 0;
}

// What the present line says after its comment sign, in lower case.
std::string comment_text(const TextFile& file) {
  const std::size_t start = file.line().find_first_not_of("% \t\"");
  return start == std::string::npos ? "" : lower_case(file.line().substr(start));
}

// KONECT's files start with a comment such as "% sym unweighted".
bool is_konect_kind(const std::string& comment, const std::string& kind) {
  return comment == kind || starts_with(comment, kind + " ");
}

std::string megabytes(double bytes) {
  return std::to_string(std::llround(bytes / 1e6)) + " MB";
}

}  // namespace

std::int64_t Numbering::number_of(Vertex vertex) const {
  return listed.empty() ? first + vertex : listed[vertex];
}

std::optional<Vertex> Numbering::vertex_with(std::int64_t number) const {
  const std::int64_t at =
      listed.empty() ? number - first
                     : std::lower_bound(listed.begin(), listed.end(), number) - listed.begin();
  if (at < 0 || at >= vertices || number_of(at) != number) return {};
  return at;
}

GraphFile read_graph_file(const std::string& path, double memory_bytes) {
  TextFile file(path);
  bool symmetric = false;
  for (; file.at_comment(); file.next_line()) {
    const std::string comment = comment_text(file);
    if (starts_with(comment, "matrixmarket")) return read_matrix_market(file, memory_bytes);
    if (is_konect_kind(comment, "sym")) symmetric = true;
    if (is_konect_kind(comment, "bip")) {
      file.refuse(
          "a bipartite file gives two vertices the same number; number its second column "
          "after its first, and remove this line");
    }
  }
  if (file.at_end()) file.refuse_line(0, "there are no edges in it");
  // Read as a list, a matrix's size line would pass for an edge.
  if (ends_with(lower_case(path), ".mtx")) {
    file.refuse("a .mtx file must start with %%MatrixMarket; if it is an edge list, rename it");
  }

  GraphFile graph = read_edge_list(file, memory_bytes);
  graph.symmetric = symmetric;
  return graph;
}

void require_room(const TextFile& file, std::int64_t vertices, std::int64_t edges,
                  double memory_bytes) {
  const std::string size =
      std::to_string(vertices) + " vertices and " + std::to_string(edges) + " edges";
  const double needed = footprint(vertices, edges, 1).host_bytes;
  if (vertices > kMaxVertices || edges > kMaxEdges) {
    file.refuse(size + " are too many to hold in memory; the limit is 10^9 of each");
  }
  if (needed > memory_bytes) {
    file.refuse(size + " need " + megabytes(needed) + " of host memory, and there is " +
                megabytes(memory_bytes));
  }
}
