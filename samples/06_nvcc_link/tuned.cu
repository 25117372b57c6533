// The fast version. The parent sums the short rows and cuts the long ones into tiles. Its last
// block to finish knows how many tiles there are, and launches one child grid for them all.

#include "common/host_device.hpp"
#include "kernels.cuh"

namespace {

constexpr int kWarp = 32;
constexpr int kRowLanes = 8;  // One round of 16-byte loads covers the commonest rows.
constexpr int kLoadsInFlight = 4;

// The part of an aligned group of four values, at `at`, that lies in [begin, end).
__device__ float sum_within(float4 four, int at, int begin, int end) {
  const auto keep = [=](float value, int i) { return i >= begin && i < end ? value : 0.0F; };
  return keep(four.x, at) + keep(four.y, at + 1) + keep(four.z, at + 2) + keep(four.w, at + 3);
}

// Each team of kLanes threads sums `size` values from `first`; its first thread gets the result.
// The whole warp must call this.
template <int kLanes>
__device__ float team_sum(const float* values, std::int64_t first, int size) {
  const float4* const fours = reinterpret_cast<const float4*>(values) + first / 4;
  const int begin = static_cast<int>(first % 4);
  const int end = begin + size;

  float sum = 0;
  for (int next = threadIdx.x % kLanes; next * 4 < end; next += kLanes * kLoadsInFlight) {
    float4 loaded[kLoadsInFlight] = {};
#pragma unroll
    for (int k = 0; k < kLoadsInFlight; ++k) {
      if ((next + k * kLanes) * 4 < end) loaded[k] = __ldg(fours + next + k * kLanes);
    }
#pragma unroll
    for (int k = 0; k < kLoadsInFlight; ++k) {
      sum += sum_within(loaded[k], (next + k * kLanes) * 4, begin, end);
    }
  }
  for (int gap = kLanes / 2; gap > 0; gap /= 2) sum += __shfl_down_sync(~0U, sum, gap, kLanes);
  return sum;
}

// The child: one warp for each tile.
__global__ void sum_tiles(DeviceRows rows, const Tile* tiles, unsigned count) {
  const unsigned index = blockIdx.x * (kThreads / kWarp) + threadIdx.x / kWarp;
  if (index >= count) return;
  const Tile tile = tiles[index];
  const float sum = team_sum<kWarp>(rows.values, tile.begin, tile.size);
  if (threadIdx.x % kWarp == 0) atomicAdd(&rows.sums[tile.row], sum);
}

// Each team queues `length` values of its row, perhaps none. The whole warp must call this.
__device__ void queue_tiles(TileQueue queue, int row, std::int64_t begin, std::int64_t length) {
  const unsigned lane = threadIdx.x % kRowLanes;
  const auto count = static_cast<unsigned>(divide_up(length, kTileValues));
  unsigned slot = lane == 0 && count > 0 ? atomicAdd(&queue.counters->tiles, count) : 0;
  slot = __shfl_sync(~0U, slot, 0, kRowLanes);

  for (unsigned tile = lane; tile < count; tile += kRowLanes) {
    const std::int64_t done = std::int64_t{tile} * kTileValues;
    const int size = length - done < kTileValues ? static_cast<int>(length - done) : kTileValues;
    queue.tiles[slot + tile] = {begin + done, size, row};
  }
}

// True in one thread of the grid, once all blocks' writes can be seen.
__device__ bool finishes_last(unsigned* finished_blocks) {
  __threadfence();
  __syncthreads();
  const unsigned last = gridDim.x - 1;
  return threadIdx.x == 0 && atomicInc(finished_blocks, last) == last;  // Wraps round to zero.
}

}  // namespace

__global__ void tuned_parent(DeviceRows rows, TileQueue queue, LaunchLog log) {
  constexpr int kRowsPerBlock = kThreads / kRowLanes;
  const int count = static_cast<int>(rows.count);
  for (int first = blockIdx.x * kRowsPerBlock; first < count; first += gridDim.x * kRowsPerBlock) {
    const int row = first + threadIdx.x / kRowLanes;
    const std::int64_t begin = __ldg(&rows.offsets[min(row, count)]);
    const std::int64_t length = __ldg(&rows.offsets[min(row + 1, count)]) - begin;
    const bool is_long = length > kLongestShortRow;

    // A long row's sum starts as zero, and the child adds to it.
    const float sum = team_sum<kRowLanes>(rows.values, begin, is_long ? 0 : length);
    if (row < count && threadIdx.x % kRowLanes == 0) rows.sums[row] = sum;
    if (__any_sync(~0U, is_long)) queue_tiles(queue, row, begin, is_long ? length : 0);
  }

  if (!finishes_last(&queue.counters->finished_blocks)) return;
  const unsigned tiles = atomicExch(&queue.counters->tiles, 0);
  if (tiles == 0) return;
  sum_tiles<<<divide_up(tiles, kThreads / kWarp), kThreads>>>(rows, queue.tiles, tiles);
  log.check_launch();
}
