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

// A thread's try to bring a vertex into the next level. Of all that try, just one wins.
struct Claim {
  Vertex vertex = kNoVertex;
  Level level_before = 0;
  EdgeIndex begin = 0;  // The vertex's edges.
  EdgeIndex end = 0;

  __device__ bool won() const { return level_before == kUnreached; }
  __device__ EdgeIndex degree() const { return end - begin; }
  __device__ QueueLength length() const { return won() ? one_vertex_with(degree()) : 0; }
};

// Waits for nothing, so a thread can have many claims on their way.
__device__ inline Claim claim(const Search& search, const Frontier& frontier, Vertex vertex) {
  Claim made{vertex};
  if (vertex != kNoVertex) {
    made.begin = search.outgoing.offsets[vertex];
    made.end = search.outgoing.offsets[vertex + 1];
    made.level_before = atomicCAS(&search.levels[vertex], kUnreached, frontier.level + 1);
  }
  return made;
}

// The whole warp calls this. A lost claim's vertex has been reached too, and a walk may have left
// it out of the bitmap.
template <unsigned N>
__device__ __forceinline__ void queue_winners(const Search& search, const Frontier& frontier,
                                              const Claim (&claims)[N]) {
  for (const Claim& claim : claims) {
    if (claim.vertex != kNoVertex) add_to(frontier.seen, claim.vertex);
  }
  QueueLength mine = 0;
  for (const Claim& claim : claims) mine += claim.length();
  QueueLength place = reserve(search, mine);
  for (const Claim& claim : claims) {
    if (claim.won()) enqueue(search, place, claim.vertex);
    place += claim.length();
  }
}

// The block follows kEdgesPerThread of the frontier's edges a thread, from number `first` on.
__device__ __forceinline__ void push_tile(const Search& search, const Frontier& frontier,
                                          EdgeIndex first) {
  if (first + threadIdx.x - lane() >= frontier.edges()) return;
  PerEdge<EdgeIndex> edges;
  PerEdge<bool> wanted;
  for (unsigned i = 0; i < kEdgesPerThread; ++i) {
    const EdgeIndex edge = first + i * blockDim.x + threadIdx.x;
    wanted[i] = edge < frontier.edges();
    edges[i] = edges_in(frontier.begin) + (wanted[i] ? edge : 0);
  }
  PerEdge<Vertex> targets;
  follow(search, frontier, edges, targets);

  // Most targets have been seen, and a read finds that out more cheaply than an atomic.
  for (unsigned i = 0; i < kEdgesPerThread; ++i) wanted[i] &= !contains(frontier.seen, targets[i]);
  PerEdge<Claim> claims;
  for (unsigned i = 0; i < kEdgesPerThread; ++i) {
    claims[i] = claim(search, frontier, wanted[i] ? targets[i] : kNoVertex);
  }
  queue_winners(search, frontier, claims);
}
