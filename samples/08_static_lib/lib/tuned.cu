// A recursive radix sort, from the most significant digit down.
//
// A level splits all its buckets at once, in four launches whose sizes the level before worked out.
// Pieces that are still large make the next level; the others are leaves, which one last launch
// sorts, a block each. The keys decide how deep it goes, and the host is never asked.

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>

#include "common/device_array.hpp"
#include "work_lists.cuh"

namespace cdpsort_detail {
namespace {

// Every level leaves a digit less to sort, and makes five launches.
static_assert(kMaxLevels + 2 <= kMaxNestingDepth && 5 * kMaxLevels < kMaxPendingLaunches);

struct Workspace {
  Key* output;
  Key* scratch;
  Level level;
  Level next_level;
  int* bucket_of_tile;
  Leaves leaves;
  int max_blocks;

  __device__ Bucket& bucket_of(int tile) const { return level.buckets[bucket_of_tile[tile]]; }

  __device__ Key* destination(const Span& span) const {
    return span.array == scratch ? output : scratch;
  }

  __device__ void add(const Span& span) const {
    const bool finished = span.size == 0 || (span.bits == 0 && span.array == output);
    if (finished) return;
    if (span.size <= kLeafSize || span.bits == 0) {
      leaves.add(span);
    } else {
      next_level.add(span);
    }
  }
};

// Neighbouring threads take neighbouring keys. Those past the span's end get `padding`.
template <int Threads, int PerThread>
__device__ void load_keys(const Span& span, Key (&keys)[PerThread], Key padding) {
  const Key* const mine = span.array + span.begin + threadIdx.x;
  const int left = span.size - threadIdx.x;
#pragma unroll
  for (int i = 0; i < PerThread; ++i) keys[i] = i * Threads < left ? mine[i * Threads] : padding;
}

// One block a bucket, one thread a digit.
__global__ void open_buckets(Workspace work) {
  Bucket& bucket = work.level.buckets[blockIdx.x];
  bucket.places[threadIdx.x] = 0;
  if (threadIdx.x == 0) bucket.differing = 0;

  int* const owners = work.bucket_of_tile + bucket.first_tile;
  const int tiles = divide_up(bucket.span.size, kTileSize);
  for (int tile = threadIdx.x; tile < tiles; tile += kDigits) owners[tile] = blockIdx.x;
}

// Adds a tile's keys to its bucket's counts, and notes the bits in which they differ.
__device__ void count_tile(Bucket& bucket, int index) {
  __shared__ int counts[kDigits];
  __shared__ Key tile_differing;
  if (threadIdx.x < kDigits) counts[threadIdx.x] = 0;
  if (threadIdx.x == 0) tile_differing = 0;
  __syncthreads();

  const Span tile = bucket.span.part(index - bucket.first_tile, kTileSize);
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

__global__ void __launch_bounds__(kTileThreads, 2) count_digits(Workspace work, int tiles) {
  for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    count_tile(work.bucket_of(tile), tile);
    __syncthreads();
  }
}

// Rare digits share a leaf. Returns n for the largest aligned group of 2^n digits around `digit`
// whose keys fit in one, or 0.
__device__ int group_bits(const int* starts, int digit) {
  int bits = kDigitBits;
  for (; bits > 0; --bits) {
    const int first = digit >> bits << bits;
    if (starts[first + (1 << bits)] - starts[first] <= kLeafSize) break;
  }
  return bits;
}

// One block a bucket, one thread a digit. Gives each digit its place, and lists the pieces.
__global__ void __launch_bounds__(kDigits) plan_pieces(Workspace work) {
  using Scan = cub::BlockScan<int, kDigits, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scan_storage;
  __shared__ int starts[kDigits + 1];

  Bucket& bucket = work.level.buckets[blockIdx.x];
  const Span span = bucket.span;
  const int digit = threadIdx.x;
  if (bucket.has_one_digit()) {
    // The keys stay where they are, and the next level skips all the bits that they share.
    if (digit == 0) work.add({span.array, span.begin, span.size, bucket.differing_bits()});
    return;
  }

  Scan(scan_storage).ExclusiveSum(bucket.places[digit], starts[digit]);
  if (digit == 0) starts[kDigits] = span.size;
  __syncthreads();
  bucket.places[digit] = span.begin + starts[digit];

  const int bits = group_bits(starts, digit);
  if (digit % (1 << bits) != 0) return;
  const int size = starts[digit + (1 << bits)] - starts[digit];
  work.add({work.destination(span), span.begin + starts[digit], size, span.shift() + bits});
}

// All lanes of a warp call this, and the active ones, which come first, each take a number from
// their digit's counter. Atomics on one address take turns, and sorted or skewed keys mostly share
// a digit, so lane 0 takes the numbers for all lanes that have its digit.
__device__ int take_ticket(int* counters, int digit, bool active) {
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
__device__ void scatter_tile(Bucket& bucket, int index, Key* destination) {
  using Scan = cub::BlockScan<int, kTileThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scan_storage;
  __shared__ int counts[kDigits];
  __shared__ int starts[kDigits];   // Of each digit's run in `grouped`.
  __shared__ int offsets[kDigits];  // From there to its place in the destination.
  __shared__ Key grouped[kTileSize];

  const Span tile = bucket.span.part(index - bucket.first_tile, kTileSize);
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
  Scan(scan_storage).ExclusiveSum(count, start);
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

__global__ void __launch_bounds__(kTileThreads, 2) scatter_keys(Workspace work, int tiles) {
  for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    Bucket& bucket = work.bucket_of(tile);
    if (!bucket.has_one_digit()) scatter_tile(bucket, tile, work.destination(bucket.span));
    __syncthreads();
  }
}

// Sorts only by the bits that may differ.
__device__ void sort_leaf(Span leaf, Key* output) {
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

__global__ void __launch_bounds__(kLeafThreads, 2) sort_leaves(Workspace work, int leaves) {
  for (int leaf = blockIdx.x; leaf < leaves; leaf += gridDim.x) {
    sort_leaf(work.leaves.spans[leaf], work.output);
    __syncthreads();
  }
}

// One thread. Its launches share a stream, so each starts when the one before it is done.
__global__ void descend(Workspace work, LaunchLog log) {
  const Level emptied = work.level;
  work.level = work.next_level;
  work.next_level = emptied;
  *emptied.size = {0, 0};

  const LevelSize size = *work.level.size;
  if (size.buckets == 0) {
    const int leaves = *work.leaves.count;
    if (leaves > 0) sort_leaves<<<min(leaves, work.max_blocks), kLeafThreads>>>(work, leaves);
    log.check_launch();
    return;
  }

  const int tile_blocks = min(size.tiles, work.max_blocks);
  open_buckets<<<size.buckets, kDigits>>>(work);
  log.check_launch();
  count_digits<<<tile_blocks, kTileThreads>>>(work, size.tiles);
  log.check_launch();
  plan_pieces<<<size.buckets, kDigits>>>(work);
  log.check_launch();
  scatter_keys<<<tile_blocks, kTileThreads>>>(work, size.tiles);
  log.check_launch();
  descend<<<1, 1>>>(work, log);
  log.check_launch();
}

__global__ void start_with(Span all_keys, Workspace work) {
  *work.next_level.size = {0, 0};
  *work.leaves.count = 0;
  work.add(all_keys);
}

// Blocks cost more to start when a kernel has launched them, so a few take the work in turns.
int enough_blocks() {
  constexpr int kBlocksPerMultiprocessor = 4;
  int device = 0;
  int multiprocessors = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  return multiprocessors * kBlocksPerMultiprocessor;
}

class TunedSorter : public Sorter {
 public:
  explicit TunedSorter(int capacity)
      : scratch_(capacity),
        buckets_(2 * max_buckets(capacity)),
        level_sizes_(2),
        bucket_of_tile_(max_tiles(capacity)),
        leaves_(max_leaves(capacity)),
        leaf_count_(1) {}

  void launch(const Key* input, Key* output, int count, LaunchLog log) override {
    const Level even{buckets_.data(), level_sizes_.data()};
    const Level odd{even.buckets + buckets_.size() / 2, even.size + 1};
    const Leaves leaves{leaves_.data(), leaf_count_.data()};
    const Workspace work{output, scratch_.data(), even, odd, bucket_of_tile_.data(),
                         leaves, max_blocks_};
    start_with<<<1, 1>>>({input, 0, count, kKeyBits}, work);
    descend<<<1, 1>>>(work, log);
  }

 private:
  DeviceArray<Key> scratch_;
  DeviceArray<Bucket> buckets_;
  DeviceArray<LevelSize> level_sizes_;
  DeviceArray<int> bucket_of_tile_;
  DeviceArray<Span> leaves_;
  DeviceArray<int> leaf_count_;
  int max_blocks_ = enough_blocks();
};

}  // namespace

std::unique_ptr<Sorter> make_tuned(int capacity) {
  return std::make_unique<TunedSorter>(capacity);
}

}  // namespace cdpsort_detail
