// A graph as a list of edges, and one rank's part of it as compressed sparse rows.
#pragma once

#include <cstdint>
#include <vector>

#include "common/split.hpp"

using Vertex = std::uint32_t;     // Numbered from 0, without gaps.
using EdgeIndex = std::uint32_t;  // Counts an undirected edge twice, once from each end.
using Level = std::int32_t;       // The number of edges on a shortest path from the source.

constexpr Level kUnreached = -1;

// So that an MPI count holds all edges in both directions.
constexpr std::int64_t kMaxVertices = 1'000'000'000;
constexpr std::int64_t kMaxEdges = 1'000'000'000;

struct Edge {
  Vertex from;
  Vertex to;
};

// One comparison, not two: a vertex below the range wraps around to a huge number.
inline bool is_within(Range range, Vertex vertex) {
  return static_cast<Vertex>(vertex - range.begin) < range.size();
}

// Row r is neighbours[offsets[r]] up to neighbours[offsets[r + 1]], in ascending order.
struct Csr {
  std::vector<EdgeIndex> offsets;
  std::vector<Vertex> neighbours;

  struct Row {
    const Vertex* first;
    const Vertex* last;
    const Vertex* begin() const { return first; }
    const Vertex* end() const { return last; }
  };

  Row row(std::int64_t r) const {
    return {neighbours.data() + offsets[r], neighbours.data() + offsets[r + 1]};
  }
};

// Gives each rank a run of vertices. Runs start at multiples of 32, so that no word of a bitmap
// has two owners; ranks for which nothing is left own nothing.
class Partition {
 public:
  Partition(std::int64_t vertices, int ranks);

  int owner(Vertex vertex) const { return static_cast<int>(vertex / run_); }
  Range owned_by(int rank) const;

 private:
  std::int64_t vertices_;
  Vertex run_;
};

// The edges that lead to one rank's vertices, without loops or duplicates. A rank needs no others
// to find which of its vertices a frontier reaches.
class Subgraph {
 public:
  // Edges that do not lead to an owned vertex are ignored.
  Subgraph(std::int64_t vertices, Range owned, bool directed, const std::vector<Edge>& edges);

  std::int64_t vertices() const { return vertices_; }
  Range owned() const { return owned_; }
  bool owns(Vertex vertex) const { return is_within(owned_, vertex); }
  bool directed() const { return directed_; }

  // A row for every vertex of the graph: the owned vertices that it leads to.
  const Csr& outgoing() const { return outgoing_; }

  // A row for every owned vertex: the vertices that lead to it.
  const Csr& incoming() const { return is_own_transpose() ? outgoing_ : incoming_; }
  bool is_own_transpose() const { return !directed_ && owned_.size() == vertices_; }

 private:
  std::int64_t vertices_;
  Range owned_;
  bool directed_;
  Csr outgoing_;
  Csr incoming_;
};

// The most that a rank needs, from loading to checking, if the edges spread evenly over the ranks.
struct Footprint {
  double host_bytes;
  double gpu_bytes;
};

Footprint footprint(double vertices, double edges, int ranks);
