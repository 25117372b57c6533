// The bitmap and the queue, as the threads of a block use them.
#pragma once

#include <cub/block/block_scan.cuh>

#include "state.hpp"

__device__ inline Word bit_of(Vertex vertex) {
  return Word{1} << (vertex % kWordBits);
}

__device__ inline bool contains(const Word* bitmap, Vertex vertex) {
  return (bitmap[vertex / kWordBits] & bit_of(vertex)) != 0;
}

// True for just one of the threads that add a vertex. Most lose, and find out without an atomic.
__device__ inline bool claim(Word* bitmap, Vertex vertex) {
  if (contains(bitmap, vertex)) return false;
  return (atomicOr(&bitmap[vertex / kWordBits], bit_of(vertex)) & bit_of(vertex)) == 0;
}

// The whole block calls this, and the threads that have found a vertex append it. One atomicAdd
// reserves their places in the queue and numbers their edges.
template <unsigned kThreads>
__device__ __forceinline__ void enqueue(const Search& search, bool found, Vertex vertex) {
  using Scan = cub::BlockScan<Tally, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;

  const Tally mine = found ? one_vertex_with(search.outgoing.degree(vertex)) : 0;
  if (__syncthreads_or(found) == 0) return;

  auto reserve = [&](Tally all) { return threadIdx.x == 0 ? atomicAdd(search.queued, all) : 0; };
  Tally before = 0;
  Scan(storage).ExclusiveSum(mine, before, reserve);
  if (found) search.queue[vertices_in(before)] = {vertex, edges_in(before)};
}

// The whole block calls this, and all get the same length, with the block's own entries in it.
__device__ inline Tally queue_length(const Search& search) {
  __syncthreads();
  const Tally length = *static_cast<volatile Tally*>(search.queued);
  __syncthreads();
  return length;
}
