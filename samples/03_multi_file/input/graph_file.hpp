// Reads a graph from a Matrix Market file or an edge list.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "../graph/graph.hpp"
#include "text_file.hpp"

// Translates between our vertices and the numbers that the user knows them by.
struct Numbering {
  std::int64_t vertices = 0;
  std::int64_t first = 0;            // Without a list, the numbers count up from here.
  std::vector<std::int64_t> listed;  // In ascending order.

  std::int64_t number_of(Vertex vertex) const;
  std::optional<Vertex> vertex_with(std::int64_t number) const;
};

struct GraphFile {
  Numbering numbering;
  std::vector<Edge> edges;
  bool symmetric = false;  // The file says that every edge goes both ways.
};

// Throws BadInput if the file is malformed, ambiguous, or too large for `memory_bytes`.
GraphFile read_graph_file(const std::string& path, double memory_bytes);

// The two formats. A matrix is read from its banner on, and a list from its first line of data.
GraphFile read_matrix_market(TextFile& file, double memory_bytes);
GraphFile read_edge_list(TextFile& file, double memory_bytes);

// Refuses the file at its present line if a graph of this size is beyond the limits or the memory.
void require_room(const TextFile& file, std::int64_t vertices, std::int64_t edges,
                  double memory_bytes);
