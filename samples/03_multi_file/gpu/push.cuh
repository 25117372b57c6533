// Top-down: a thread for each edge of the frontier, so that heavy and light vertices cost alike.
#pragma once

#include "queue.cuh"

// Where the edge with this number leads. The queue numbers its vertices' edges in order.
__device__ inline Vertex follow_edge(const Search& search, const Frontier& frontier,
                                     EdgeIndex edge) {
  Vertex low = vertices_in(frontier.begin);
  Vertex high = vertices_in(frontier.end);
  while (high - low > 1) {
    const Vertex middle = (low + high) / 2;
    if (search.queue[middle].edges_before <= edge) {
      low = middle;
    } else {
      high = middle;
    }
  }
  const QueueEntry entry = search.queue[low];
  const EdgeIndex row = search.outgoing.offsets[entry.vertex];
  return search.outgoing.neighbours[row + (edge - entry.edges_before)];
}

// The block follows the frontier's edges from tile * kThreads on.
template <unsigned kThreads>
__device__ __forceinline__ void push_tile(const Search& search, const Frontier& frontier,
                                          unsigned tile) {
  const EdgeIndex edge = tile * kThreads + threadIdx.x;
  Vertex vertex = 0;
  bool found = false;
  if (edge < frontier.edges()) {
    vertex = follow_edge(search, frontier, edges_in(frontier.begin) + edge);
    found = claim(frontier.seen, vertex);
  }
  if (found) search.levels[vertex - search.first_owned] = frontier.level + 1;
  enqueue<kThreads>(search, found, vertex);
}

// One block goes from level to level for as long as it is quicker than a launch would be.
template <unsigned kThreads>
__device__ __forceinline__ Frontier push_while_narrow(const Search& search, Frontier frontier,
                                                      Level last_level) {
  constexpr EdgeIndex kNarrow = 4 * kThreads;
  while (!frontier.is_last(last_level) && frontier.edges() <= kNarrow) {
    for (unsigned tile = 0; tile * kThreads < frontier.edges(); ++tile) {
      push_tile<kThreads>(search, frontier, tile);
    }
    frontier = frontier.after(Step::push, queue_length(search));
  }
  return frontier;
}
