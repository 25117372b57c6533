// A recursive radix sort, from the most significant digit down.
//
// A level splits all its buckets at once, in three launches: they count the digits, plan the pieces
// and move the keys. Pieces that are still large make the next level. The others are leaves, which
// a last launch sorts, a block each. The host launches the first level, and then `descend`. From
// there the keys decide how deep it goes and how large each launch is, and the host is never asked.

#include <algorithm>

#include "common/device_array.hpp"
#include "common/gpu.hpp"
#include "leaf.cuh"
#include "tile.cuh"
#include "work_lists.cuh"

namespace cdpsort_detail {
namespace {

// Every level nests one deeper, makes four launches, and leaves a whole digit less to sort. Only
// once on its way to a leaf can a key be in a bucket that bits_to_drop makes an exception for.
constexpr int kMaxLevels = divide_up(kKeyBits, kDigitBits) + 1;
static_assert(kMaxLevels + 1 <= kMaxNestingDepth && 4 * kMaxLevels <= kMaxPendingLaunches);

// Registers are rationed so that an SM holds several blocks: while one waits for memory, the others
// work. Four suit Hopper, but not every GPU's SM has room for their threads.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 900
constexpr int kTilesPerSm = 2;
#else
constexpr int kTilesPerSm = 4;
#endif

struct Workspace {
  Key* output;
  Key* scratch;
  Level level;
  Level next_level;
  Leaves leaves;
  int counting_blocks;  // As many as run at once, since each ends by adding up all its counts.

  __device__ Key* destination(const Span& span) const {
    return span.array == scratch ? output : scratch;
  }

  __device__ void add(const Span& span) const {
    const bool finished = span.size == 0 || (span.bits == 0 && span.array == output);
    if (finished) return;
    if (span.size <= Leaf::kKeys || span.bits == 0) {
      leaves.add(span);
    } else {
      next_level.add(span);
    }
  }

  // The level after the next takes over this one's lists, with a size of its own.
  HOST_DEVICE Workspace one_level_down() const {
    const Level after_next{level.buckets, level.bucket_of_tile, next_level.size + 1};
    return {output, scratch, next_level, after_next, leaves, counting_blocks};
  }
};

// Each block takes some consecutive tiles, which mostly are of one bucket.
__global__ void __launch_bounds__(Tile::kThreads, kTilesPerSm)
    count_digits(Level level, int tiles) {
  const int each = divide_up(tiles, gridDim.x);
  const int end = min(tiles, (blockIdx.x + 1) * each);
  for (int first = blockIdx.x * each; first < end;) {
    Bucket& bucket = level.bucket_of(first);
    const int end_in_bucket = min(end, bucket.first_tile + bucket.tiles());
    count_tiles(bucket, first - bucket.first_tile, end_in_bucket - bucket.first_tile);
    first = end_in_bucket;
  }
}

// How many keys have a digit in the aligned group of 2^bits around this thread's.
__device__ int group_size(const int* starts, int bits) {
  const int first = threadIdx.x >> bits << bits;
  return starts[first + (1 << bits)] - starts[first];
}

// With fewer digits the keys move in longer runs, which is faster. So a digit drops two bits if the
// pieces are then still leaves or, where they could not all be, small enough for one more level.
__device__ int bits_to_drop(const int* starts) {
  constexpr int kBits = 2;
  constexpr int kMostForOneLevel = Leaf::kKeys * kDigits;
  const int limit = starts[kDigits] <= kMostForOneLevel ? Leaf::kKeys : kMostForOneLevel / 2;
  return __syncthreads_and(group_size(starts, kBits) <= limit) != 0 ? kBits : 0;
}

// One block a bucket, one thread a digit. Turns the counts into places, and lists the pieces.
__global__ void __launch_bounds__(kDigits) plan_pieces(Workspace work) {
  __shared__ DigitScan::TempStorage scan_storage;
  __shared__ int starts[kDigits + 1];

  Bucket& bucket = work.level.buckets[blockIdx.x];
  const Span span = bucket.span;
  const int digit = threadIdx.x;
  if (bucket.has_one_digit()) {
    // The keys stay where they are, and the next level skips all the bits that they share.
    if (digit == 0) work.add({span.array, span.begin, span.size, bucket.differing_bits()});
    return;
  }

  if (digit == 0) starts[0] = 0;
  DigitScan(scan_storage).InclusiveSum(bucket.places[digit], starts[digit + 1]);
  __syncthreads();
  const int begin = span.begin + starts[digit];
  const int dropped = bits_to_drop(starts);
  if (digit == 0) bucket.dropped_bits = dropped;
  if (digit % (1 << dropped) == 0) bucket.places[digit >> dropped] = begin;

  // Rare digits share a leaf: the largest group of them that fits.
  int bits = kDigitBits;
  while (bits > dropped && group_size(starts, bits) > Leaf::kKeys) --bits;
  if (digit % (1 << bits) != 0) return;
  work.add({work.destination(span), begin, group_size(starts, bits), span.digit().shift + bits});
}

// One block a tile. The blocks also open the next level's buckets, which saves another launch.
__global__ void __launch_bounds__(Tile::kThreads, kTilesPerSm) move_keys(Workspace work) {
  const int next_buckets = work.next_level.size->buckets;
  Bucket& bucket = work.level.bucket_of(blockIdx.x);
  const Span tile = bucket.tile(blockIdx.x);
  if (!bucket.has_one_digit()) move_tile(bucket, tile, work.destination(tile));
  for (int next = blockIdx.x; next < next_buckets; next += gridDim.x) work.next_level.open(next);
}

// One block a leaf.
__global__ void __launch_bounds__(Leaf::kThreads, 2) sort_leaves(const Span* leaves, Key* output) {
  sort_leaf(leaves[blockIdx.x], output);
}

// One thread. Its launches are in one stream, so each starts when the one before is done.
__global__ void descend(Workspace work, LaunchLog log) {
  const auto [buckets, tiles] = *work.level.size;
  const int leaves = *work.leaves.count;
  if (buckets > 0) {
    count_digits<<<min(tiles, work.counting_blocks), Tile::kThreads>>>(work.level, tiles);
    log.check_launch();
    plan_pieces<<<buckets, kDigits>>>(work);
    log.check_launch();
    move_keys<<<tiles, Tile::kThreads>>>(work);
    log.check_launch();
    descend<<<1, 1>>>(work.one_level_down(), log);
  } else if (leaves > 0) {
    sort_leaves<<<leaves, Leaf::kThreads>>>(work.leaves.spans, work.output);
  }
  log.check_launch();
}

// One block. Empties the lists, and makes all the keys the first level's only bucket.
__global__ void open_first_level(Workspace work, Span all_keys) {
  if (threadIdx.x == 0) {
    for (int level = 0; level <= kMaxLevels; ++level) work.level.size[level] = {};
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
        level_sizes_(kMaxLevels + 1),
        leaves_(max_leaves(capacity)),
        leaf_count_(1) {}

  void launch(const Key* input, Key* output, int count, LaunchLog log) override {
    const Leaves leaves{leaves_.data(), leaf_count_.data()};
    const Workspace work{output, scratch_.data(), level(0), level(1), leaves, sms_ * kTilesPerSm};
    const int tiles = divide_up(count, Tile::kKeys);
    open_first_level<<<1, Tile::kThreads>>>(work, {input, 0, count, kKeyBits});
    count_digits<<<std::min(tiles, work.counting_blocks), Tile::kThreads>>>(work.level, tiles);
    plan_pieces<<<1, kDigits>>>(work);
    move_keys<<<tiles, Tile::kThreads>>>(work);
    descend<<<1, 1>>>(work.one_level_down(), log);
  }

 private:
  // Two levels are in use at a time, each with half of the lists.
  Level level(int half) const {
    return {buckets_.data() + half * buckets_.size() / 2,
            bucket_of_tile_.data() + half * bucket_of_tile_.size() / 2, level_sizes_.data() + half};
  }

  DeviceArray<Key> scratch_;
  DeviceArray<Bucket> buckets_;
  DeviceArray<int> bucket_of_tile_;
  DeviceArray<LevelSize> level_sizes_;
  DeviceArray<Span> leaves_;
  DeviceArray<int> leaf_count_;
  int sms_ = gpu_attribute(cudaDevAttrMultiProcessorCount);
};

}  // namespace

std::unique_ptr<Sorter> make_tuned(int capacity) {
  return std::make_unique<TunedSorter>(capacity);
}

}  // namespace cdpsort_detail
