// What one block of tuned.cu does with its tile of a bucket: count the digits, or move the keys.
#pragma once

#include "work_lists.cuh"

namespace cdpsort_detail {

// Adds a tile's keys to its bucket's counts, and notes the bits in which they differ.
static __device__ void count_tile(Bucket& bucket, int index) {
  __shared__ int counts[kDigits];
  __shared__ Key tile_differing;
  if (threadIdx.x < kDigits) counts[threadIdx.x] = 0;
  if (threadIdx.x == 0) tile_differing = 0;
  __syncthreads();

  const Span tile = bucket.tile(index);
  PerKey<Key> keys;
  tile.load(keys, 0);

  const Key first_key = tile.array[bucket.span.begin];
  Key differing = 0;
  for (int i = 0; i < kKeysPerThread; ++i) {
    if (!tile.has(i)) break;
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
  __shared__ BlockScan::TempStorage scan_storage;
  __shared__ int counts[kDigits];
  __shared__ int starts[kDigits];   // Of each digit's run in `grouped`.
  __shared__ int offsets[kDigits];  // From there to its place in the destination.
  __shared__ Key grouped[kBlockKeys];

  const Span tile = bucket.tile(index);
  PerKey<Key> keys;
  tile.load(keys, 0);
  if (threadIdx.x < kDigits) counts[threadIdx.x] = 0;
  __syncthreads();

  PerKey<int> tickets;
  for (int i = 0; i < kKeysPerThread; ++i) {
    tickets[i] = take_ticket(counts, tile.digit_of(keys[i]), tile.has(i));
  }
  __syncthreads();

  const int digit = threadIdx.x;
  const int count = digit < kDigits ? counts[digit] : 0;
  const int place = count > 0 ? atomicAdd(&bucket.places[digit], count) : 0;
  int start = 0;
  BlockScan(scan_storage).ExclusiveSum(count, start);
  if (count > 0) starts[digit] = start;
  __syncthreads();

  for (int i = 0; i < kKeysPerThread; ++i) {
    if (tile.has(i)) grouped[starts[tile.digit_of(keys[i])] + tickets[i]] = keys[i];
  }
  if (count > 0) offsets[digit] = place - start;
  __syncthreads();

  for (int i = 0; i < kKeysPerThread; ++i) {
    if (!tile.has(i)) break;
    const int at = position_of(i);
    const Key key = grouped[at];
    destination[offsets[tile.digit_of(key)] + at] = key;
  }
}

}  // namespace cdpsort_detail
