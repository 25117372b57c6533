// Reads or generates the graph, and hands each rank its part.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "../graph/graph.hpp"
#include "../input/graph_file.hpp"
#include "common/job.hpp"

struct ProblemSettings {
  std::string input;  // Empty for a generated graph.
  std::optional<std::int64_t> source;
  bool directed = false;
  int scale = 16;
  std::uint64_t seed = 1;
};

struct Problem {
  Subgraph graph;
  Vertex source;
  Numbering numbering;  // Complete on the root only.
};

// Collective.
Problem load_problem(Job& job, const ProblemSettings& settings);
