// Top-down: the threads share out the frontier's edges, so heavy and light vertices cost alike.
//
// A thread takes each of its edges through one stage before any goes on to the next, so that
// their waits for memory overlap.
#pragma once

#include "queue.cuh"

template <typename T>
using PerEdge = T[kEdgesPerThread];

// Where the edges with these numbers lead. The queue numbers its vertices' edges in order, so a
// binary search finds whose an edge is.
__device__ __forceinline__ void follow(const Search& search, const Frontier& frontier,
                                       const PerEdge<EdgeIndex>& edges, PerEdge<Vertex>& targets) {
  const QueueEntry* const entries = search.queue + vertices_in(frontier.begin);
  PerEdge<Vertex> at = {};
  for (Vertex span = frontier.size(); span > 1; span -= span / 2) {
    for (unsigned i = 0; i < kEdgesPerThread; ++i) {
      at[i] += entries[at[i] + span / 2].edges_before <= edges[i] ? span / 2 : 0;
    }
  }
  for (unsigned i = 0; i < kEdgesPerThread; ++i) {
    const QueueEntry entry = entries[at[i]];
    const EdgeIndex row = search.outgoing.offsets[entry.vertex];
    targets[i] = search.outgoing.neighbours[row + (edges[i] - entry.edges_before)];
  }
}

// The block follows kEdgesPerThread of the frontier's edges a thread, from number `first` on.
__device__ __forceinline__ void push_tile(const Search& search, const Frontier& frontier,
                                          EdgeIndex first) {
  if (first + threadIdx.x - lane() >= frontier.edges()) return;
  PerEdge<EdgeIndex> edges;
  PerEdge<bool> found;
  for (unsigned i = 0; i < kEdgesPerThread; ++i) {
    const EdgeIndex edge = first + i * blockDim.x + threadIdx.x;
    found[i] = edge < frontier.edges();
    edges[i] = edges_in(frontier.begin) + (found[i] ? edge : 0);
  }
  PerEdge<Vertex> targets;
  follow(search, frontier, edges, targets);

  // Most targets have been seen, and a read finds that out more cheaply than an atomic.
  for (unsigned i = 0; i < kEdgesPerThread; ++i) found[i] &= !contains(frontier.seen, targets[i]);
  PerEdge<Tally> tallies;
  for (unsigned i = 0; i < kEdgesPerThread; ++i) {
    tallies[i] = found[i] ? tally_of(search, targets[i]) : 0;
  }
  for (unsigned i = 0; i < kEdgesPerThread; ++i) {
    found[i] = found[i] && claim(frontier.seen, targets[i]);
  }

  Tally mine = 0;
  for (unsigned i = 0; i < kEdgesPerThread; ++i) mine += found[i] ? tallies[i] : 0;
  Tally place = reserve(search, mine);
  for (unsigned i = 0; i < kEdgesPerThread; ++i) {
    if (!found[i]) continue;
    search.levels[targets[i] - search.first_owned] = frontier.level + 1;
    enqueue(search, place, targets[i]);
    place += tallies[i];
  }
}

// One block goes from level to level for as long as each fits in one tile.
__device__ __forceinline__ Frontier push_while_narrow(const Search& search, Frontier frontier) {
  while (!search.stops_at(frontier) && frontier.edges() <= kEdgesPerThread * blockDim.x) {
    push_tile(search, frontier, 0);
    frontier = frontier.after(Step::push, queue_length(search));
  }
  return frontier;
}
