// Bottom-up: each unreached vertex looks for a neighbour in the frontier, and stops at the first.
#pragma once

#include "kernels.cuh"
#include "queue.cuh"

constexpr unsigned kWholeWarp = 0xffffffff;

// A pull reads at worst the bitmap and all edges that no push has followed, though mostly far
// fewer. Choosing it only when that is a bounded multiple of a push keeps the whole search linear.
__device__ inline Step cheaper_step(const Search& search, const Frontier& frontier) {
  constexpr std::uint64_t kPullAdvantage = 16;
  const std::uint64_t worst_pull = search.owned / 8 + (search.edges - edges_in(frontier.begin));
  return kPullAdvantage * frontier.edges() > worst_pull ? Step::pull : Step::push;
}

// The whole warp searches one row.
__device__ inline bool warp_finds_parent(const Search& search, const Word* seen, EdgeIndex begin,
                                         EdgeIndex end) {
  for (EdgeIndex start = begin; start < end; start += kWarpThreads) {
    const EdgeIndex edge = start + threadIdx.x % kWarpThreads;
    const bool found = edge < end && contains(seen, search.incoming.neighbours[edge]);
    if (__any_sync(kWholeWarp, found)) return true;
  }
  return false;
}

// The whole warp calls this, each thread with a row of its own. A few edges settle most rows, and
// the threads share the rest. Any seen neighbour of an unreached vertex is in the frontier.
__device__ inline bool finds_parent(const Search& search, const Word* seen, EdgeIndex edge,
                                    EdgeIndex end) {
  constexpr EdgeIndex kEdgesAlone = 8;
  bool found = false;
  for (const EdgeIndex stop = min(end, edge + kEdgesAlone); edge < stop && !found; ++edge) {
    found = contains(seen, search.incoming.neighbours[edge]);
  }

  for (Word left = __ballot_sync(kWholeWarp, !found && edge < end); left != 0; left &= left - 1) {
    const unsigned lane = __ffs(left) - 1;
    const bool found_together = warp_finds_parent(search, seen, __shfl_sync(kWholeWarp, edge, lane),
                                                  __shfl_sync(kWholeWarp, end, lane));
    if (threadIdx.x % kWarpThreads == lane) found = found_together;
  }
  return found;
}

// Lists the tile's unseen vertices, so that no thread idles on a seen one. Returns their number.
__device__ __forceinline__ unsigned list_unseen(const Word* words, unsigned tile_size,
                                                std::uint16_t* list) {
  using Scan = cub::BlockScan<unsigned, kBlockThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;

  constexpr unsigned kShare = kPullTile / kBlockThreads;
  const unsigned first = threadIdx.x * kShare;
  Word unseen = 0;
  if (first < tile_size) {
    const Word mask = (Word{1} << min(kShare, tile_size - first)) - 1;
    unseen = (~words[first / kWordBits] >> (first % kWordBits)) & mask;
  }

  unsigned place = 0;
  unsigned count = 0;
  Scan(storage).ExclusiveSum(__popc(unseen), place, count);
  for (; unseen != 0; unseen &= unseen - 1) list[place++] = first + __ffs(unseen) - 1;
  __syncthreads();
  return count;
}

// The block settles the owned vertices from tile * kPullTile on.
__device__ __forceinline__ void pull_tile(const Search& search, const Frontier& frontier,
                                          unsigned tile) {
  __shared__ Word next_seen[kPullTile / kWordBits];
  __shared__ std::uint16_t unseen[kPullTile];

  const Vertex first_row = tile * kPullTile;
  const Vertex first_word = (search.first_owned + first_row) / kWordBits;
  const unsigned tile_size = min(kPullTile, search.owned - first_row);
  const bool copies_word = threadIdx.x * kWordBits < tile_size;
  if (copies_word) next_seen[threadIdx.x] = frontier.seen[first_word + threadIdx.x];
  const unsigned count = list_unseen(frontier.seen + first_word, tile_size, unseen);

  for (unsigned start = 0; start < count; start += kBlockThreads) {
    const bool active = start + threadIdx.x < count;
    const unsigned index = active ? unseen[start + threadIdx.x] : 0;
    const Vertex row = first_row + index;
    const EdgeIndex begin = search.incoming.offsets[row];
    const EdgeIndex end = active ? search.incoming.offsets[row + 1] : begin;
    const bool found = finds_parent(search, frontier.seen, begin, end);

    // No one will ask about a vertex without edges, so later pulls may as well pass it over.
    const bool isolated = active && begin == end && !search.directed;
    if (found || isolated) atomicOr(&next_seen[index / kWordBits], bit_of(index));
    if (found) search.levels[row] = frontier.level + 1;
    enqueue<kBlockThreads>(search, found, search.first_owned + row);
  }

  __syncthreads();
  if (copies_word) frontier.spare[first_word + threadIdx.x] = next_seen[threadIdx.x];
}
