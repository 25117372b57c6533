// Graph500's random graphs: 2^scale vertices, 16 edges a vertex, and very uneven degrees.
#pragma once

#include <cstdint>
#include <vector>

#include "graph.hpp"

constexpr int kMaxScale = 26;  // The last whose edges an EdgeIndex can count.

struct Kronecker {
  int scale;
  std::uint64_t seed;

  std::int64_t vertices() const { return std::int64_t{1} << scale; }
  std::int64_t edges() const { return 16 * vertices(); }

  // Some of the edges, loops and duplicates included. Each depends on its position alone.
  std::vector<Edge> generate(Range positions) const;
};
