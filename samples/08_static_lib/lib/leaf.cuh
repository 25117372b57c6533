// How one block of tuned.cu sorts a leaf.
//
// The leaf's range of values is cut into as many bins as a leaf can have keys, so most bins get one
// key or none. Grouping the keys by bin then nearly sorts them, and each finds its exact place by
// looking at a few neighbours. Keys that crowd into one bin get a radix sort instead.
#pragma once

#include <cub/block/block_radix_sort.cuh>

#include "work_lists.cuh"

namespace cdpsort_detail {

constexpr int kBins = kBlockKeys;
constexpr int kMaxReach = 32;  // How far a key looks to either side, at most.

using RadixSort = cub::BlockRadixSort<Key, kBlockThreads, kKeysPerThread>;

// The steps take turns with the shared memory.
union LeafStorage {
  int bins[kBins];  // First how many keys each has, then where they start.
  Key grouped[kMaxReach + kBlockKeys + kMaxReach];
  RadixSort::TempStorage radix;
};

// The bits that may differ, as a fraction, times the number of bins.
static __device__ int bin_of(Key key, int bits) {
  return __umulhi(key << (kKeyBits - bits), kBins);
}

// Counts the keys in each bin, and numbers them within it. Returns how far from its sorted place
// a key can be once they are grouped.
static __device__ int fill_bins(const Span& leaf, const PerKey<Key>& keys, PerKey<int>& tickets,
                                int* bins) {
  __shared__ int highest_ticket;
  if (threadIdx.x == 0) highest_ticket = 0;
  for (int i = 0; i < kKeysPerThread; ++i) bins[position_of(i)] = 0;
  __syncthreads();

  int highest = 0;
  for (int i = 0; i < kKeysPerThread; ++i) {
    tickets[i] = leaf.has(i) ? atomicAdd(&bins[bin_of(keys[i], leaf.bits)], 1) : 0;
    highest = max(highest, tickets[i]);
  }
  atomicMax(&highest_ticket, highest);
  __syncthreads();

  const bool one_value_a_bin = (std::uint64_t{1} << leaf.bits) <= kBins;
  return one_value_a_bin ? 0 : highest_ticket;
}

// Returns the keys in the order of their bins, between margins that no key will move into.
static __device__ const Key* group_by_bin(const Span& leaf, const PerKey<Key>& keys,
                                          const PerKey<int>& tickets, LeafStorage& storage) {
  __shared__ BlockScan::TempStorage scan_storage;
  int* const my_bins = storage.bins + threadIdx.x * kKeysPerThread;
  PerKey<int> starts;
  for (int i = 0; i < kKeysPerThread; ++i) starts[i] = my_bins[i];
  BlockScan(scan_storage).ExclusiveSum(starts, starts);
  for (int i = 0; i < kKeysPerThread; ++i) my_bins[i] = starts[i];
  __syncthreads();

  PerKey<int> places;
  for (int i = 0; i < kKeysPerThread; ++i) {
    places[i] = storage.bins[bin_of(keys[i], leaf.bits)] + tickets[i];
  }
  __syncthreads();

  Key* const grouped = storage.grouped + kMaxReach;
  for (int i = 0; i < kKeysPerThread; ++i) {
    if (leaf.has(i)) grouped[places[i]] = keys[i];
  }
  if (threadIdx.x < kMaxReach) {
    storage.grouped[threadIdx.x] = 0;
    grouped[leaf.size + threadIdx.x] = kLastKey;
  }
  __syncthreads();
  return grouped;
}

// A key moves back past the larger keys before it, and on past the smaller keys after it.
static __device__ int sorted_place(const Key* grouped, int at, int reach) {
  int place = at;
  for (int distance = 1; distance <= reach; ++distance) {
    if (grouped[at - distance] > grouped[at]) --place;
    if (grouped[at + distance] < grouped[at]) ++place;
  }
  return place;
}

static __device__ void sort_leaf(Span leaf, Key* output) {
  __shared__ LeafStorage storage;
  Key* const sorted = output + leaf.begin;

  // The padding is the largest key that the leaf could hold, so the radix sort leaves it last.
  const Key low_bits = (std::uint64_t{1} << leaf.bits) - 1;
  PerKey<Key> keys;
  leaf.load(keys, leaf.array[leaf.begin] | low_bits);

  if (leaf.bits > 0) {
    PerKey<int> tickets;
    const int reach = fill_bins(leaf, keys, tickets, storage.bins);
    if (reach <= kMaxReach) {
      const Key* const grouped = group_by_bin(leaf, keys, tickets, storage);
      for (int at = threadIdx.x; at < leaf.size; at += kBlockThreads) {
        sorted[sorted_place(grouped, at, reach)] = grouped[at];
      }
      return;
    }
    RadixSort(storage.radix).SortBlockedToStriped(keys, 0, leaf.bits);
  }
  for (int i = 0; i < kKeysPerThread; ++i) {
    if (leaf.has(i)) sorted[position_of(i)] = keys[i];
  }
}

}  // namespace cdpsort_detail
