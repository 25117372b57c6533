// A recursive radix sort, from the most significant digit down.
//
// A level splits all its buckets at once, in two launches: one counts their digits and plans the
// pieces, and one moves the keys. Pieces that are still large make the next level. The others are
// leaves, which a last launch sorts, a block each. The keys decide how deep it goes and how large
// each launch is, and the host is never asked.

#include "common/device_array.hpp"
#include "common/last_block.cuh"
#include "leaf.cuh"
#include "tile.cuh"
#include "work_lists.cuh"

namespace cdpsort_detail {
namespace {

// Every level leaves at least a digit less to sort, nests one deeper, and makes two launches.
constexpr int kMaxLevels = kKeyBits / kDigitBits;
static_assert(kMaxLevels + 1 <= kMaxNestingDepth && 2 * kMaxLevels <= kMaxPendingLaunches);

struct Workspace {
  Key* output;
  Key* scratch;
  Level level;
  Level next_level;
  Leaves leaves;

  __device__ Key* destination(const Span& span) const {
    return span.array == scratch ? output : scratch;
  }

  __device__ void add(const Span& span) const {
    const bool finished = span.size == 0 || (span.bits == 0 && span.array == output);
    if (finished) return;
    if (span.size <= kBlockKeys || span.bits == 0) {
      leaves.add(span);
    } else {
      next_level.add(span);
    }
  }

  // The level after the next takes over this one's lists, with a tally of its own.
  __device__ Workspace one_level_down() const {
    const Level after_next{level.buckets, level.bucket_of_tile, next_level.tally + 1};
    return {output, scratch, next_level, after_next, leaves};
  }
};

// Rare digits share a leaf. Returns n for the largest aligned group of 2^n digits around `digit`
// whose keys fit in one, or 0.
__device__ int group_bits(const int* starts, int digit) {
  int bits = kDigitBits;
  for (; bits > 0; --bits) {
    const int first = digit >> bits << bits;
    if (starts[first + (1 << bits)] - starts[first] <= kBlockKeys) break;
  }
  return bits;
}

// One thread a digit. Turns a bucket's counts into places, and lists its pieces.
__device__ void plan_pieces(Bucket& bucket, const Workspace& work) {
  __shared__ BlockScan::TempStorage scan_storage;
  __shared__ int starts[kBlockThreads];
  static_assert(kBlockThreads > kDigits, "starts[kDigits] is where the last digit ends");

  const Span span = bucket.span;
  const int digit = threadIdx.x;
  if (bucket.has_one_digit()) {
    // The keys stay where they are, and the next level skips all the bits that they share.
    if (digit == 0) work.add({span.array, span.begin, span.size, bucket.differing_bits()});
    return;
  }

  BlockScan(scan_storage).ExclusiveSum(digit < kDigits ? bucket.places[digit] : 0, starts[digit]);
  __syncthreads();
  if (digit >= kDigits) return;
  bucket.places[digit] = span.begin + starts[digit];

  const int bits = group_bits(starts, digit);
  if (digit % (1 << bits) != 0) return;
  const int size = starts[digit + (1 << bits)] - starts[digit];
  work.add({work.destination(span), span.begin + starts[digit], size, span.shift() + bits});
}

// One block a tile. The blocks also open the next level's buckets, which saves another launch.
__global__ void __launch_bounds__(kBlockThreads) move_keys(Workspace work, int next_buckets) {
  Bucket& bucket = work.level.bucket_of(blockIdx.x);
  if (!bucket.has_one_digit()) scatter_tile(bucket, blockIdx.x, work.destination(bucket.span));
  for (int next = blockIdx.x; next < next_buckets; next += gridDim.x) work.next_level.open(next);
}

// One block a leaf.
__global__ void __launch_bounds__(kBlockThreads) sort_leaves(const Span* leaves, Key* output) {
  sort_leaf(leaves[blockIdx.x], output);
}

// One block a tile. A bucket's last block plans its pieces, and the level's last launches the rest.
__global__ void __launch_bounds__(kBlockThreads) split_level(Workspace work, LaunchLog log) {
  Bucket& bucket = work.level.bucket_of(blockIdx.x);
  count_tile(bucket, blockIdx.x);
  if (!in_last_block(&bucket.tiles_counted, bucket.tiles())) return;

  plan_pieces(bucket, work);
  Tally& tally = *work.level.tally;
  if (!leads_last_block(&tally.buckets_planned, tally.buckets)) return;

  const Tally next = *work.next_level.tally;
  const int leaves = *work.leaves.count;
  move_keys<<<tally.tiles, kBlockThreads>>>(work, next.buckets);
  log.check_launch();

  // In the same stream, so either of these starts when the keys have moved.
  if (next.buckets > 0) {
    split_level<<<next.tiles, kBlockThreads>>>(work.one_level_down(), log);
  } else if (leaves > 0) {
    sort_leaves<<<leaves, kBlockThreads>>>(work.leaves.spans, work.output);
  }
  log.check_launch();
}

// One block. Empties the lists, and makes all the keys the first level's only bucket.
__global__ void __launch_bounds__(kBlockThreads) open_first_level(Workspace work, Span all_keys) {
  if (threadIdx.x == 0) {
    for (int level = 0; level <= kMaxLevels; ++level) work.level.tally[level] = {};
    *work.leaves.count = 0;
    work.level.add(all_keys);
  }
  __syncthreads();
  work.level.open(0);
}

class TunedSorter : public Sorter {
 public:
  explicit TunedSorter(int capacity)
      : scratch_(capacity),
        buckets_(2 * max_buckets(capacity)),
        bucket_of_tile_(2 * max_tiles(capacity)),
        tallies_(kMaxLevels + 1),
        leaves_(max_leaves(capacity)),
        leaf_count_(1) {}

  void launch(const Key* input, Key* output, int count, LaunchLog log) override {
    const Leaves leaves{leaves_.data(), leaf_count_.data()};
    const Workspace work{output, scratch_.data(), level(0), level(1), leaves};
    open_first_level<<<1, kBlockThreads>>>(work, {input, 0, count, kKeyBits});
    split_level<<<divide_up(count, kBlockKeys), kBlockThreads>>>(work, log);
  }

 private:
  // Two levels are in use at a time, each with half of the lists.
  Level level(int half) const {
    return {buckets_.data() + half * buckets_.size() / 2,
            bucket_of_tile_.data() + half * bucket_of_tile_.size() / 2, tallies_.data() + half};
  }

  DeviceArray<Key> scratch_;
  DeviceArray<Bucket> buckets_;
  DeviceArray<int> bucket_of_tile_;
  DeviceArray<Tally> tallies_;
  DeviceArray<Span> leaves_;
  DeviceArray<int> leaf_count_;
};

}  // namespace

std::unique_ptr<Sorter> make_tuned(int capacity) {
  return std::make_unique<TunedSorter>(capacity);
}

}  // namespace cdpsort_detail
