// The fast version. The parent sums the short rows and cuts the long ones into tiles. For each
// group of its blocks it launches one child, of a size only then known, which sums that group's
// tiles while the parent goes on.

#include "common/host_device.hpp"
#include "common/last_block.cuh"
#include "kernels.cuh"

namespace {

constexpr int kWarp = 32;
constexpr unsigned kWholeWarp = 0xffffffff;
constexpr int kRowLanes = 8;  // The threads that share a short row: 128 bytes a round of loads.
constexpr int kLoadsInFlight = 4;
constexpr int kChildThreads = 128;
static_assert(kGroups <= kMaxPendingLaunches);

// Part of the values. Each thread of the parent starts with one row's.
struct Span {
  std::int64_t begin;
  std::int64_t size;

  __device__ Span of_lane(int lane) const {
    return {__shfl_sync(kWholeWarp, begin, lane), __shfl_sync(kWholeWarp, size, lane)};
  }
};

// Each team of kLanes threads sums `size` values from `first`; its first thread gets the result.
// The middle comes in aligned 16-byte loads, and the ends value by value. Called by whole warps.
template <int kLanes>
__device__ float team_sum(const float* values, std::int64_t first, int size) {
  const int lane = threadIdx.x % kLanes;
  const float* const start = values + first;
  const int head = min(size, static_cast<int>(-first & (kLanes - 1)));
  const int fours = (size - head) / 4;
  const int in_tail = head + 4 * fours + lane;
  const float from_head = lane < head ? __ldg(start + lane) : 0;
  const float from_tail = in_tail < size ? __ldg(start + in_tail) : 0;

  // __ldcs says that a value is read only once, which keeps the cache for the rest.
  const auto* const middle = reinterpret_cast<const float4*>(start + head);
  float sum = 0;
#pragma unroll 1
  for (int next = lane; next < fours; next += kLanes * kLoadsInFlight) {
    float4 loaded[kLoadsInFlight] = {};
    for (int k = 0; k < kLoadsInFlight; ++k) {
      if (next + k * kLanes < fours) loaded[k] = __ldcs(middle + next + k * kLanes);
    }
    for (const float4& four : loaded) sum += (four.x + four.y) + (four.z + four.w);
  }
  sum += from_head + from_tail;
  for (int gap = kLanes / 2; gap > 0; gap /= 2) sum += __shfl_down_sync(kWholeWarp, sum, gap);
  return sum;
}

// The child: one warp for each tile.
__global__ void sum_tiles(DeviceRows rows, const Tile* tiles, unsigned count) {
  const unsigned index = blockIdx.x * (kChildThreads / kWarp) + threadIdx.x / kWarp;
  if (index >= count) return;
  const Tile tile = tiles[index];
  const float sum = team_sum<kWarp>(rows.values, tile.begin, tile.size);
  if (threadIdx.x % kWarp == 0) atomicAdd(&rows.sums[tile.row], sum);
}

// One row can have thousands of tiles, so the whole warp writes out each of its long rows in turn.
__device__ void queue_long_rows(Span mine, int first_row, Tile* tiles, unsigned* queued) {
  const bool is_long = mine.size > kLongestShortRow;
  const unsigned my_slot = is_long ? atomicAdd(queued, divide_up(mine.size, kTileValues)) : 0;

  for (unsigned left = __ballot_sync(kWholeWarp, is_long); left != 0; left &= left - 1) {
    const int owner = __ffs(left) - 1;
    const Span row = mine.of_lane(owner);
    const unsigned slot = __shfl_sync(kWholeWarp, my_slot, owner);
    for (std::int64_t tile = threadIdx.x % kWarp; tile * kTileValues < row.size; tile += kWarp) {
      const std::int64_t rest = row.size - tile * kTileValues;
      const int size = rest < kTileValues ? static_cast<int>(rest) : kTileValues;
      tiles[slot + tile] = {row.begin + tile * kTileValues, size, first_row + owner};
    }
  }
}

// Asks for a team's next row early, so that its loads find it in the cache.
__device__ void prefetch(const float* values, Span row) {
  constexpr int kLineValues = 32;
  for (int at = threadIdx.x % kRowLanes * kLineValues; at < row.size;
       at += kRowLanes * kLineValues) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(values + row.begin + at));
  }
}

// Neighbouring teams take neighbouring rows, so that the warp reads memory in one sweep.
__device__ void sum_short_rows(DeviceRows rows, Span mine, int first_row) {
  constexpr int kTeams = kWarp / kRowLanes;
  if (mine.size > kLongestShortRow) mine.size = 0;

  int owner = threadIdx.x % kWarp / kRowLanes;
  Span next = mine.of_lane(owner);
  for (int step = 1; step <= kRowLanes; ++step, owner += kTeams) {
    const Span row = next;
    next = mine.of_lane(owner + kTeams);
    if (step < kRowLanes) prefetch(rows.values, next);
    const float sum = team_sum<kRowLanes>(rows.values, row.begin, static_cast<int>(row.size));
    if (row.size > 0 && threadIdx.x % kRowLanes == 0) rows.sums[first_row + owner] = sum;
  }
}

}  // namespace

__global__ void tuned_parent(DeviceRows rows, TileQueues queues, LaunchLog log) {
  const int count = static_cast<int>(rows.count);
  const int row = blockIdx.x * kThreads + threadIdx.x;
  const int first_row_of_warp = row - threadIdx.x % kWarp;
  const std::int64_t begin = rows.offsets[min(row, count)];
  const Span mine{begin, rows.offsets[min(row + 1, count)] - begin};

  // An empty row's sum stays zero, and the child adds to a long row's.
  if (row < count && (mine.size == 0 || mine.size > kLongestShortRow)) rows.sums[row] = 0;

  const unsigned group_blocks = divide_up(gridDim.x, kGroups);
  const unsigned group = blockIdx.x / group_blocks;
  const unsigned first_block = group * group_blocks;
  TileQueues::Counters& counters = queues.counters[group];
  Tile* const tiles = queues.tiles + TileQueues::capacity(rows.offsets[first_block * kThreads]);
  queue_long_rows(mine, first_row_of_warp, tiles, &counters.tiles);

  if (leads_last_block(&counters.blocks, min(group_blocks, gridDim.x - first_block))) {
    if (const unsigned queued = atomicExch(&counters.tiles, 0); queued > 0) {
      sum_tiles<<<divide_up(queued, kChildThreads / kWarp), kChildThreads>>>(rows, tiles, queued);
      log.check_launch();
    }
  }
  sum_short_rows(rows, mine, first_row_of_warp);
}
