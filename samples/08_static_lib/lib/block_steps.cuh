// What one block of tuned.cu does with its keys: count a tile, scatter a tile, or sort a leaf.
#pragma once

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>

#include "work_lists.cuh"

namespace cdpsort_detail {

using DigitScan = cub::BlockScan<int, kTileThreads, cub::BLOCK_SCAN_WARP_SCANS>;

// Neighbouring threads take neighbouring keys. Those past the span's end get `padding`.
template <int Threads, int PerThread>
__device__ void load_keys(const Span& span, Key (&keys)[PerThread], Key padding) {
  const Key* const mine = span.array + span.begin + threadIdx.x;
  const int left = span.size - threadIdx.x;
#pragma unroll
  for (int i = 0; i < PerThread; ++i) keys[i] = i * Threads < left ? mine[i * Threads] : padding;
}

// Adds a tile's keys to its bucket's counts, and notes the bits in which they differ.
static __device__ void count_tile(Bucket& bucket, int index) {
  __shared__ int counts[kDigits];
  __shared__ Key tile_differing;
  if (threadIdx.x < kDigits) counts[threadIdx.x] = 0;
  if (threadIdx.x == 0) tile_differing = 0;
  __syncthreads();

  const Span tile = bucket.tile(index);
  Key keys[kTileKeysPerThread];
  load_keys<kTileThreads>(tile, keys, 0);

  const Key first_key = tile.array[bucket.span.begin];
  const int left = tile.size - threadIdx.x;
  Key differing = 0;
#pragma unroll
  for (int i = 0; i < kTileKeysPerThread; ++i) {
    if (i * kTileThreads >= left) break;
    atomicAdd(&counts[tile.digit_of(keys[i])], 1);
    differing |= keys[i] ^ first_key;
  }
  atomicOr(&tile_differing, differing);
  __syncthreads();

  if (threadIdx.x == 0) atomicOr(&bucket.differing, tile_differing);
  if (threadIdx.x < kDigits && counts[threadIdx.x] > 0) {
    atomicAdd(&bucket.places[threadIdx.x], counts[threadIdx.x]);
  }
}

// All lanes of a warp call this, and the active ones, which come first, each take a number from
// their digit's counter. Atomics on one address take turns, and sorted or skewed keys mostly share
// a digit, so lane 0 takes the numbers for all lanes that have its digit.
static __device__ int take_ticket(int* counters, int digit, bool active) {
  constexpr unsigned kAllLanes = 0xffffffff;
  const unsigned lane = threadIdx.x % 32;
  const int leaders_digit = __shfl_sync(kAllLanes, digit, 0);
  const bool in_party = active && digit == leaders_digit;
  const unsigned party = __ballot_sync(kAllLanes, in_party);

  int ticket = 0;
  if (active && (lane == 0 || !in_party)) {
    ticket = atomicAdd(&counters[digit], lane == 0 ? __popc(party) : 1);
  }
  const int leaders_ticket = __shfl_sync(kAllLanes, ticket, 0);
  return in_party ? leaders_ticket + __popc(party & ((1U << lane) - 1)) : ticket;
}

// Groups a tile's keys by digit in shared memory, so as to write them out in runs.
static __device__ void scatter_tile(Bucket& bucket, int index, Key* destination) {
  __shared__ DigitScan::TempStorage scan_storage;
  __shared__ int counts[kDigits];
  __shared__ int starts[kDigits];   // Of each digit's run in `grouped`.
  __shared__ int offsets[kDigits];  // From there to its place in the destination.
  __shared__ Key grouped[kTileSize];

  const Span tile = bucket.tile(index);
  const int left = tile.size - threadIdx.x;
  Key keys[kTileKeysPerThread];
  load_keys<kTileThreads>(tile, keys, 0);
  if (threadIdx.x < kDigits) counts[threadIdx.x] = 0;
  __syncthreads();

  int tickets[kTileKeysPerThread];
#pragma unroll
  for (int i = 0; i < kTileKeysPerThread; ++i) {
    tickets[i] = take_ticket(counts, tile.digit_of(keys[i]), i * kTileThreads < left);
  }
  __syncthreads();

  const int digit = threadIdx.x;
  const int count = digit < kDigits ? counts[digit] : 0;
  const int place = count > 0 ? atomicAdd(&bucket.places[digit], count) : 0;
  int start = 0;
  DigitScan(scan_storage).ExclusiveSum(count, start);
  if (count > 0) starts[digit] = start;
  __syncthreads();

#pragma unroll
  for (int i = 0; i < kTileKeysPerThread; ++i) {
    if (i * kTileThreads < left) grouped[starts[tile.digit_of(keys[i])] + tickets[i]] = keys[i];
  }
  if (count > 0) offsets[digit] = place - start;
  __syncthreads();

#pragma unroll
  for (int i = 0; i < kTileKeysPerThread; ++i) {
    if (i * kTileThreads >= left) break;
    const int at = i * kTileThreads + threadIdx.x;
    const Key key = grouped[at];
    destination[offsets[tile.digit_of(key)] + at] = key;
  }
}

// Sorts only by the bits that may differ.
static __device__ void sort_leaf(Span leaf, Key* output) {
  constexpr int kBitsPerPass = 6;
  using BlockSort =
      cub::BlockRadixSort<Key, kLeafThreads, kLeafKeysPerThread, cub::NullType, kBitsPerPass>;
  __shared__ BlockSort::TempStorage storage;

  // The padding is the largest key that the leaf could hold, so it ends up last.
  const Key low_bits = (std::uint64_t{1} << leaf.bits) - 1;
  Key keys[kLeafKeysPerThread];
  load_keys<kLeafThreads>(leaf, keys, leaf.array[leaf.begin] | low_bits);
  if (leaf.bits > 0) BlockSort(storage).SortBlockedToStriped(keys, 0, leaf.bits);

  Key* const mine = output + leaf.begin + threadIdx.x;
  const int left = leaf.size - threadIdx.x;
#pragma unroll
  for (int i = 0; i < kLeafKeysPerThread; ++i) {
    if (i * kLeafThreads < left) mine[i * kLeafThreads] = keys[i];
  }
}

}  // namespace cdpsort_detail
