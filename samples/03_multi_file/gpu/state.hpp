// What a search keeps in GPU memory, and the host functions that launch its kernels.
//
// Every vertex that is reached joins one queue, once. A frontier is a stretch of that queue.
#pragma once

#include <cstdint>

#include "../graph/graph.hpp"
#include "common/host_device.hpp"
#include "common/launch_log.hpp"

using Word = unsigned;  // Of a bitmap.
constexpr unsigned kWordBits = 32;

// A number of vertices and the number of their edges, packed so that one atomicAdd adds to both.
using Tally = unsigned long long;

HOST_DEVICE constexpr Tally one_vertex_with(EdgeIndex edges) {
  return (Tally{1} << 32) + edges;
}

HOST_DEVICE constexpr Vertex vertices_in(Tally tally) {
  return static_cast<Vertex>(tally >> 32);
}

HOST_DEVICE constexpr EdgeIndex edges_in(Tally tally) {
  return static_cast<EdgeIndex>(tally);
}

struct alignas(8) QueueEntry {
  Vertex vertex;
  EdgeIndex edges_before;  // Those of all earlier entries.
};

// The two ways to find the next level: from the frontier's edges, or from the unreached vertices'.
enum class Step { push, pull };

constexpr Level kNoLastLevel = INT32_MAX;

struct Frontier {
  Tally begin;  // The queue's length before and after this frontier joined it.
  Tally end;
  Level level;
  Word* seen;   // Has the frontier, all owned vertices reached, and nothing from a later level.
  Word* spare;  // Where a pull writes the next `seen`, since it must not read its own finds.

  HOST_DEVICE Vertex size() const { return vertices_in(end - begin); }
  HOST_DEVICE EdgeIndex edges() const { return edges_in(end - begin); }

  HOST_DEVICE Frontier after(Step step, Tally queued) const {
    if (step == Step::push) return {end, queued, level + 1, seen, spare};
    return {end, queued, level + 1, spare, seen};
  }
};

struct CsrView {
  const EdgeIndex* offsets;
  const Vertex* neighbours;

  HOST_DEVICE EdgeIndex degree(Vertex row) const { return offsets[row + 1] - offsets[row]; }
};

// Passed to every kernel by value.
struct Search {
  CsrView outgoing;  // As in Subgraph.
  CsrView incoming;
  Vertex vertices;
  Vertex first_owned;
  Vertex owned;
  EdgeIndex edges;
  bool directed;

  Level* levels;  // Of the owned vertices.
  QueueEntry* queue;
  Tally* queued;
  unsigned* blocks_done;
  Frontier* frontier;
  Frontier* report;  // In pinned host memory: the frontier at which the kernels stopped.
  Level last_level;

  HOST_DEVICE bool stops_at(const Frontier& reached) const {
    return reached.size() == 0 || reached.level == last_level;
  }
};

// In frontier.cu. Neither waits for its kernels.
void start_search(const Search& search, Vertex source, Word* seen, Word* spare);
void admit_to_frontier(const Search& search, const Vertex* vertices, Vertex count);

// The variants. Each returns when the search stops.
void advance_tuned(const Search& search, const LaunchMonitor& monitor);
void advance_plain(const Search& search, const LaunchMonitor& monitor);
void advance_flat(const Search& search, const LaunchMonitor& monitor);
