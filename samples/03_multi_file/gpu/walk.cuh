// One block goes from level to level for as long as they are narrow, with a barrier where a launch
// would be. Roads and meshes have thousands of such levels. What limits the block is how many
// scattered requests its SM can make of memory. So while every vertex has few edges, the frontier
// stays in registers, shared memory weeds out most neighbours that have been met before, and the
// bitmap is left alone.
#pragma once

#include "push.cuh"

constexpr unsigned kWalkThreads = 1024;
constexpr unsigned kClaimsPerWalker = 3;
constexpr unsigned kMaxWalked = kClaimsPerWalker * kWalkThreads;
constexpr EdgeIndex kMaxLightDegree = 16;
constexpr unsigned kRecentBits = 13;

// A thread's part of the frontier is the claims that it won.
using Claims = Claim[kClaimsPerWalker];

__device__ inline bool has_heavy(const Claims& claims) {
  bool heavy = false;
  for (const Claim& claim : claims) heavy |= claim.won() && claim.degree() > kMaxLightDegree;
  return heavy;
}

// The neighbours that may be new.
struct Candidates {
  Vertex recent[1 << kRecentBits];  // Those met lately, until another takes their slot.
  Vertex list[kMaxWalked];          // Those of this level.
  unsigned count;                   // Those of all levels.

  // Returns the vertex that had the slot.
  __device__ Vertex remember(Vertex vertex) {
    if (vertex == kNoVertex) return kNoVertex;
    return atomicExch(&recent[vertex * 0x9e3779b1 >> (32 - kRecentBits)], vertex);
  }

  __device__ void meet(const PerEdge<Vertex>& vertices, unsigned count_before_level) {
    PerEdge<bool> fresh;
    unsigned fresh_count = 0;
    for (unsigned i = 0; i < kEdgesPerThread; ++i) {
      fresh[i] = remember(vertices[i]) != vertices[i];
      fresh_count += fresh[i];
    }
    unsigned place = atomicAdd(&count, fresh_count) - count_before_level;
    for (unsigned i = 0; i < kEdgesPerThread; ++i) {
      if (fresh[i] && place < kMaxWalked) list[place++] = vertices[i];
    }
  }
};

// The loads set out before it is known whether the claim was won.
__device__ __forceinline__ void meet_neighbours(const Search& search, const Claim& claim,
                                                Candidates& candidates, unsigned count_before) {
  if (claim.degree() > kMaxLightDegree) return;
  for (EdgeIndex first = claim.begin; first < claim.end; first += kEdgesPerThread) {
    const Vertex* const neighbours = search.outgoing.neighbours + first;
    PerEdge<Vertex> targets;
    for (unsigned i = 0; i < kEdgesPerThread; ++i) {
      targets[i] = first + i < claim.end ? neighbours[i] : kNoVertex;
    }
    if (claim.won()) candidates.meet(targets, count_before);
  }
}

// The whole block calls this. The barrier frees the list early, so that no warp waits for another's
// loads.
__device__ __forceinline__ void claim_all(const Search& search, const Frontier& frontier,
                                          const Vertex* list, unsigned size, Claims& claims) {
  for (unsigned i = 0, at = threadIdx.x; i < kClaimsPerWalker; ++i, at += kWalkThreads) {
    claims[i].vertex = at < size ? list[at] : kNoVertex;
  }
  __syncthreads();
  for (Claim& mine : claims) mine = claim(search, frontier, mine.vertex);
}

// Goes on while the levels fit the list and have no heavy vertex, and queues the last. Returns how
// many they were.
__device__ __forceinline__ int walk_light_levels(const Search& search, Frontier frontier) {
  if (frontier.size() > kMaxWalked) return 0;
  const QueueEntry* const entries = search.queue + vertices_in(frontier.begin);
  const EdgeIndex* const offsets = search.outgoing.offsets;
  Claims claims;
  for (unsigned i = 0, at = threadIdx.x; i < kClaimsPerWalker; ++i, at += kWalkThreads) {
    if (at >= frontier.size()) continue;
    const Vertex vertex = entries[at].vertex;
    claims[i] = {vertex, kUnreached, offsets[vertex], offsets[vertex + 1]};
  }
  __shared__ Candidates candidates;
  for (unsigned i = threadIdx.x; i < 1 << kRecentBits; i += kWalkThreads) {
    candidates.recent[i] = kNoVertex;
  }
  if (threadIdx.x == 0) candidates.count = 0;
  if (__syncthreads_or(has_heavy(claims)) != 0) return 0;

  // Meeting changes nothing outside the block, so a level can be given up after it.
  int levels = 0;
  for (unsigned count = 0, size = 1; size > 0 && frontier.level != search.last_level;
       count += size) {
#pragma unroll
    for (const Claim& claim : claims) meet_neighbours(search, claim, candidates, count);
    if (__syncthreads_or(has_heavy(claims)) != 0) break;
    size = candidates.count - count;
    if (size > kMaxWalked) break;
    claim_all(search, frontier, candidates.list, size, claims);
    ++frontier.level;
    ++levels;
  }
  if (levels > 0) queue_winners(search, frontier, claims);
  return levels;
}

// Returns the first frontier that is too wide, or at which the search stops.
__device__ __forceinline__ Frontier walk_narrow_levels(const Search& search, Frontier frontier) {
  while (!search.stops_at(frontier)) {
    const int levels = walk_light_levels(search, frontier);
    if (levels > 0) {
      frontier.level += levels - 1;
      frontier.seen_has_gaps |= levels > 1;
    } else if (frontier.edges() <= kEdgesPerThread * kWalkThreads) {
      push_tile(search, frontier, 0);
    } else {
      break;
    }
    __syncthreads();
    frontier = frontier.after(Step::push, *static_cast<volatile QueueLength*>(search.queued));
    __syncthreads();
  }
  return frontier;
}
