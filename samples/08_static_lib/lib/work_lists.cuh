// The lists through which the kernels of tuned.cu hand work to later launches.
#pragma once

#include <cub/block/block_scan.cuh>

#include "common/host_device.hpp"
#include "sorter.hpp"

namespace cdpsort_detail {

constexpr int kDigitBits = 8;
constexpr int kDigits = 1 << kDigitBits;

// A block takes as many keys as fit in the 48 KB of shared memory that every GPU offers: a tile of
// a bucket to split, or a leaf to sort. An odd count a thread avoids bank conflicts.
constexpr int kBlockThreads = 1024;
constexpr int kKeysPerThread = 11;
constexpr int kBlockKeys = kBlockThreads * kKeysPerThread;

using BlockScan = cub::BlockScan<int, kBlockThreads, cub::BLOCK_SCAN_WARP_SCANS>;

template <typename T>
using PerKey = T[kKeysPerThread];

// Where a thread's key number i is among its block's. Neighbouring threads take neighbouring keys.
__device__ inline int position_of(int i) {
  return i * kBlockThreads + threadIdx.x;
}

// Keys that belong at positions `begin` to `begin + size`, and are there, but in any order.
struct Span {
  const Key* array;  // The input, the scratch or the output.
  int begin;
  int size;
  int bits;  // Above this many low bits, all the keys are alike.

  // The digit to split by is the highest on which the keys may differ.
  __device__ int shift() const { return max(bits - kDigitBits, 0); }
  __device__ int digit_of(Key key) const { return (key >> shift()) % kDigits; }

  // The span in parts of a block each.
  __device__ int parts() const { return divide_up(size, kBlockKeys); }
  __device__ Span part(int index) const {
    const int skipped = index * kBlockKeys;
    return {array, begin + skipped, min(kBlockKeys, size - skipped), bits};
  }

  // Of one part: whether this thread has a key number i, and its keys, with `padding` for the rest.
  __device__ bool has(int i) const { return position_of(i) < size; }
  __device__ void load(PerKey<Key>& keys, Key padding) const {
    const Key* const first = array + begin;
    for (int i = 0; i < kKeysPerThread; ++i) keys[i] = has(i) ? first[position_of(i)] : padding;
  }
};

// All the keys, or a span too large for a leaf.
struct Bucket {
  Span span;
  int first_tile;  // Among the tiles of all this level's buckets.
  unsigned tiles_counted;
  Key differing;        // The bits that were seen to differ between its keys.
  int places[kDigits];  // First how many keys have each digit, then where the next one goes.

  __device__ int tiles() const { return span.parts(); }
  __device__ Span tile(int index) const { return span.part(index - first_tile); }
  __device__ int differing_bits() const { return kKeyBits - __clz(differing); }
  __device__ bool has_one_digit() const { return differing_bits() <= span.shift(); }
};

struct Tally {
  int buckets;
  int tiles;
  unsigned buckets_planned;
};

// The buckets that are split together.
struct Level {
  Bucket* buckets;
  int* bucket_of_tile;
  Tally* tally;

  __device__ Bucket& bucket_of(int tile) const { return buckets[bucket_of_tile[tile]]; }

  __device__ void add(const Span& span) const {
    Bucket& bucket = buckets[atomicAdd(&tally->buckets, 1)];
    bucket.span = span;
    bucket.first_tile = atomicAdd(&tally->tiles, bucket.tiles());
  }

  // The rest of adding a bucket, which takes a block.
  __device__ void open(int index) const {
    Bucket& bucket = buckets[index];
    if (threadIdx.x < kDigits) bucket.places[threadIdx.x] = 0;
    if (threadIdx.x == 0) bucket.tiles_counted = bucket.differing = 0;
    for (int tile = threadIdx.x; tile < bucket.tiles(); tile += kBlockThreads) {
      bucket_of_tile[bucket.first_tile + tile] = index;
    }
  }
};

struct Leaves {
  Span* spans;
  int* count;

  // Only a span of equal keys may be larger than a leaf, since it can be cut anywhere.
  __device__ void add(const Span& span) const {
    const int parts = span.parts();
    Span* const added = spans + atomicAdd(count, parts);
    for (int part = 0; part < parts; ++part) added[part] = span.part(part);
  }
};

// No keys can overflow lists of these lengths. Spans that share their top n bits do not overlap,
// so for each n at most max_buckets are too large for a leaf. A leaf is a half of one of those, or
// a part of a span of equal keys.
constexpr int max_buckets(int keys) {
  return keys / kBlockKeys + 1;
}
constexpr int max_tiles(int keys) {
  return keys / kBlockKeys + max_buckets(keys);
}
constexpr int max_leaves(int keys) {
  return (2 * kKeyBits + 2) * max_buckets(keys);
}

}  // namespace cdpsort_detail
