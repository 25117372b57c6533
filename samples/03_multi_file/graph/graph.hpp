// A graph as a list of edges and as compressed sparse rows, and its split between the ranks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "common/host_device.hpp"
#include "common/split.hpp"

using Vertex = std::uint32_t;     // Numbered from 0, without gaps.
using EdgeIndex = std::uint32_t;  // Counts an undirected edge twice, once from each end.
using Level = std::int32_t;       // The number of edges on a shortest path from the source.
using Word = std::uint32_t;       // Of a bitmap.

constexpr Vertex kNoVertex = UINT32_MAX;
constexpr Level kUnreached = -1;
constexpr unsigned kWordBits = 32;

struct Edge {
  Vertex from;
  Vertex to;
};

using Batch = std::vector<Edge>;

// One rank's share of the edges as they were read or generated, with loops and duplicates.
struct EdgeList {
  std::int64_t vertices = 0;
  std::int64_t edges = 0;  // Of all ranks.
  bool directed = false;
  std::vector<Batch> batches;  // As many on every rank.
};

// Row r is neighbours[offsets[r]] up to neighbours[offsets[r + 1]].
struct CsrView {
  const EdgeIndex* offsets;
  const Vertex* neighbours;

  HOST_DEVICE EdgeIndex degree(Vertex row) const { return offsets[row + 1] - offsets[row]; }

  // Where in `neighbours` an ascending row has this vertex, or kNoVertex.
  HOST_DEVICE EdgeIndex find(Vertex row, Vertex vertex) const {
    EdgeIndex at = offsets[row];
    for (EdgeIndex span = degree(row); span > 1; span -= span / 2) {
      if (neighbours[at + span / 2] <= vertex) at += span / 2;
    }
    return degree(row) > 0 && neighbours[at] == vertex ? at : kNoVertex;
  }
};

struct Csr {
  std::vector<EdgeIndex> offsets{0};
  std::vector<Vertex> neighbours;

  Vertex rows() const { return offsets.size() - 1; }
  CsrView view() const { return {offsets.data(), neighbours.data()}; }
};

// Gives each rank an equal run of vertices, as far as they last.
struct Partition {
  std::int64_t vertices;
  int ranks;
  Vertex run = divide_up(vertices, ranks);

  int owner(Vertex vertex) const { return static_cast<int>(vertex / run); }

  Range owned_by(int rank) const {
    const std::int64_t begin = std::int64_t{run} * rank;
    return {std::min(begin, vertices), std::min(begin + run, vertices)};
  }
};
