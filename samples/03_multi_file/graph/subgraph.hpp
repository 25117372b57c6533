// One rank's part of a graph: the edges that lead to its own vertices, without loops or duplicates.
// It needs no others to find which of its vertices a frontier reaches.
//
// Another rank's vertex that has such an edge is a ghost. A search knows vertices by local numbers
// only: the owned ones from 0, then the ghosts. So its arrays shrink as ranks are added.
#pragma once

#include <functional>

#include "graph.hpp"

// Hands batches of edges to a function, and the same ones each time that it is called. Threads
// start for every handful, so it is best that those be few.
using EdgeStream = std::function<void(const std::function<void(const std::vector<Batch>&)>&)>;

struct Subgraph {
  // Edges that do not lead to an owned vertex are ignored.
  Subgraph(Partition partition, int rank, bool directed, const EdgeStream& stream);

  // kNoVertex if the vertex is neither owned nor a ghost.
  Vertex local_number(Vertex vertex) const;

  // A row for every owned vertex: the local vertices that lead to it.
  Csr incoming() const;
  bool is_own_transpose() const { return !directed && partition.ranks == 1; }

  Partition partition;
  int rank;
  bool directed;
  Vertex owned = partition.owned_by(rank).size();
  Vertex first_ghost = divide_up(owned, kWordBits) * kWordBits;  // Starts a word of a bitmap.

  Csr ghosts;    // A row for every rank: the local numbers that its ghosts have there, ascending.
  Csr outgoing;  // A row for every local vertex: the owned vertices that it leads to.
};
