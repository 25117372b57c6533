// The lists through which the kernels of tuned.cu hand work to later launches.
#pragma once

#include "common/host_device.hpp"
#include "sorter.hpp"

namespace cdpsort_detail {

constexpr int kDigitBits = 8;
constexpr int kDigits = 1 << kDigitBits;

// A tile is the part of a bucket that one block counts or scatters.
constexpr int kTileThreads = 512;
constexpr int kTileKeysPerThread = 16;
constexpr int kTileSize = kTileThreads * kTileKeysPerThread;

// A leaf is a span that one block sorts. Halving 2^n uniform keys gives spans of about 4,096, so
// there is room for somewhat more. An odd count a thread avoids bank conflicts.
constexpr int kLeafThreads = 256;
constexpr int kLeafKeysPerThread = 19;
constexpr int kLeafSize = kLeafThreads * kLeafKeysPerThread;

// Keys that belong at positions `begin` to `begin + size`, and are there, but in any order.
struct Span {
  const Key* array;  // The input, the scratch or the output.
  int begin;
  int size;
  int bits;  // Above this many low bits, all the keys are alike.

  // The digit to split by is the highest on which the keys may differ.
  __device__ int shift() const { return max(bits - kDigitBits, 0); }
  __device__ int digit_of(Key key) const { return (key >> shift()) % kDigits; }

  // The part that a block takes when each takes `part_size` keys.
  __device__ Span part(int index, int part_size) const {
    const int skipped = index * part_size;
    return {array, begin + skipped, min(part_size, size - skipped), bits};
  }
};

// All the keys, or a span too large for a leaf.
struct Bucket {
  Span span;
  int first_tile;  // Among the tiles of all this level's buckets.
  unsigned tiles_counted;
  Key differing;        // The bits that were seen to differ between its keys.
  int places[kDigits];  // First how many keys have each digit, then where the next one goes.

  __device__ int tiles() const { return divide_up(span.size, kTileSize); }
  __device__ Span tile(int index) const { return span.part(index - first_tile, kTileSize); }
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
    for (int tile = threadIdx.x; tile < bucket.tiles(); tile += kTileThreads) {
      bucket_of_tile[bucket.first_tile + tile] = index;
    }
  }
};

struct Leaves {
  Span* spans;
  int* count;

  // Only a span of equal keys may be larger than a leaf, since it can be cut anywhere.
  __device__ void add(const Span& span) const {
    const int parts = divide_up(span.size, kLeafSize);
    Span* const added = spans + atomicAdd(count, parts);
    for (int part = 0; part < parts; ++part) added[part] = span.part(part, kLeafSize);
  }
};

// No keys can overflow lists of these lengths. Spans that share their top n bits do not overlap,
// so for each n at most max_buckets are too large for a leaf. A leaf is a half of one of those, or
// a part of a span of equal keys.
constexpr int max_buckets(int keys) {
  return keys / kLeafSize + 1;
}
constexpr int max_tiles(int keys) {
  return keys / kTileSize + max_buckets(keys);
}
constexpr int max_leaves(int keys) {
  return (2 * kKeyBits + 2) * max_buckets(keys);
}

}  // namespace cdpsort_detail
