// Builds the tree in a few passes, each launched and sized by the GPU from what the last one found.
//
// A launch for each cell would cost more than the cell's work, and overflow the launch pool. So a
// pass takes all the large cells at once, five levels down: it counts their points into bins, reads
// those levels off the counts, and moves the points. Small cells go to subtree.cu.

#include <cub/block/block_scan.cuh>

#include "kernels.hpp"
#include "subtree.cuh"

namespace {

constexpr int kThreads = kBins;  // In the kernels of this file, each thread looks after one bin.
constexpr int kPointsPerThread = kTilePoints / kThreads;
constexpr int kLaunchesPerPass = 5;

// Whatever the input, each pass is one level of nesting and a fixed number of launches.
static_assert(kLaunchesPerPass * (kPasses + 1) <= kMaxPendingLaunches);
static_assert(kPasses + 2 <= kMaxNestingDepth);
// So a large cell is a leaf only after the last pass, which has left its points in work.points.
static_assert(kMaxLeafSize <= kSubtreePoints);
static_assert(kPasses * kLevelsPerPass == kMaxDepth && kPasses % 2 == 0);

// What one pass reads and writes.
struct Pass {
  int depth;  // Of its large cells.
  const Point* from;
  Point* to;
  Backlog* backlog;
  Cell* large_cells;
  Tile* tiles;
};

__device__ Pass pass_of(const Workspace& work, int number) {
  const bool even = number % 2 == 0;
  const Point* previous = even ? work.points : work.spare_points;
  return {number * kLevelsPerPass,
          number == 0 ? work.input : previous,
          even ? work.spare_points : work.points,
          work.backlogs + number,
          even ? work.large_cells[0] : work.large_cells[1],
          even ? work.tiles[0] : work.tiles[1]};
}

// Leaves a cell for `pass` to deal with.
__device__ void enqueue(const Cell& cell, const Workspace& work, const Pass& pass) {
  if (cell.count == 0) return;
  if (cell.depth == kMaxDepth) {
    work.leaves[atomicAdd(work.leaf_count, 1)] = cell;
  } else if (cell.count <= kSubtreePoints) {
    work.small_cells[atomicAdd(&pass.backlog->small_cells, 1)] = cell;
  } else {
    const int index = atomicAdd(&pass.backlog->large_cells, 1);
    pass.large_cells[index] = cell;
    const int count = divide_up(cell.count, kTilePoints);
    Tile* tiles = pass.tiles + atomicAdd(&pass.backlog->tiles, count);
    for (int i = 0; i < count; ++i) tiles[i] = {index, cell.first + i * kTilePoints};
  }
}

// The bins are in Z order, so every cell between a large one and its bins is a run of bins.
__device__ int bin_of(Point point, int depth) {
  constexpr unsigned kMask = (1 << kLevelsPerPass) - 1;
  return z_index(grid_line(point.x, depth + kLevelsPerPass) & kMask,
                 grid_line(point.y, depth + kLevelsPerPass) & kMask);
}

// One thread's points of its block's tile.
struct TilePoints {
  int count;
  Point point[kPointsPerThread];
  int bin[kPointsPerThread];
  int place[kPointsPerThread];  // Among the tile's points in that bin.
};

// Loads the block's tile, and counts its points into `bins`, which is in shared memory.
__device__ TilePoints load_tile(const Pass& pass, const Tile& tile, int* bins) {
  const Cell& cell = pass.large_cells[tile.cell];
  const int first = tile.first + threadIdx.x;
  TilePoints mine{};
  mine.count = divide_up(cell.first + cell.count - first, kThreads);
#pragma unroll
  for (int i = 0; i < kPointsPerThread; ++i) {
    if (i < mine.count) mine.point[i] = pass.from[first + i * kThreads];
  }

  bins[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kPointsPerThread; ++i) {
    mine.bin[i] = bin_of(mine.point[i], pass.depth);
    if (i < mine.count) mine.place[i] = atomicAdd(&bins[mine.bin[i]], 1);
  }
  __syncthreads();
  return mine;
}

// One block for each tile.
__global__ void __launch_bounds__(kThreads) count_points(Workspace work, Pass pass) {
  __shared__ int bins[kBins];
  const Tile tile = pass.tiles[blockIdx.x];
  load_tile(pass, tile, bins);

  const int count = bins[threadIdx.x];
  if (count > 0) atomicAdd(&work.bin_counts[tile.cell * kBins + threadIdx.x], count);
}

// One block for each large cell. It finds where each bin starts. Then each thread walks down
// towards its bin, and stops at the first small cell.
__global__ void __launch_bounds__(kThreads) split_cells(Workspace work, Pass pass, Pass next) {
  using Scan = cub::BlockScan<int, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scan_storage;
  __shared__ int starts[kBins + 1];

  Cell cell = pass.large_cells[blockIdx.x];
  const int bin = threadIdx.x;
  const int global_bin = blockIdx.x * kBins + bin;
  int before = 0;
  Scan(scan_storage).ExclusiveSum(work.bin_counts[global_bin], before);
  work.bin_counts[global_bin] = 0;
  work.bin_cursors[global_bin] = cell.first + before;
  starts[bin] = cell.first + before;
  if (bin == 0) starts[kBins] = cell.first + cell.count;
  __syncthreads();

  int first_bin = 0;
  for (int run = kBins / 4; run >= 1 && cell.count > kSubtreePoints; run /= 4) {
    first_bin = bin / run * run;
    const int first = starts[first_bin];
    cell = child_of(cell, bin / run % 4, first, starts[first_bin + run] - first);
  }
  if (bin == first_bin) enqueue(cell, work, next);
}

// One block for each tile. It claims a stretch of each bin, and moves its points there.
__global__ void __launch_bounds__(kThreads) move_points(Workspace work, Pass pass) {
  __shared__ int bins[kBins];
  __shared__ int starts[kBins];
  const Tile tile = pass.tiles[blockIdx.x];
  const TilePoints mine = load_tile(pass, tile, bins);

  const int count = bins[threadIdx.x];
  int* cursor = &work.bin_cursors[tile.cell * kBins + threadIdx.x];
  if (count > 0) starts[threadIdx.x] = atomicAdd(cursor, count);
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kPointsPerThread; ++i) {
    if (i < mine.count) pass.to[starts[mine.bin[i]] + mine.place[i]] = mine.point[i];
  }
}

__device__ void enqueue_root(const Workspace& work, int points) {
  *work.leaf_count = 0;
  for (int number = 0; number <= kPasses; ++number) work.backlogs[number] = {};
  enqueue({0, 0, 0, 0, points}, work, pass_of(work, 0));
}

// One thread. Its launches share a stream, so each starts when the one before it has finished.
__global__ void run_pass(Workspace work, int number, int points, LeafRule rule, LaunchLog log) {
  if (number == 0) enqueue_root(work, points);
  const Pass pass = pass_of(work, number);
  const Backlog backlog = *pass.backlog;

  if (backlog.small_cells > 0) {
    build_subtrees<<<backlog.small_cells, kSubtreeThreads>>>(work, pass.from, rule);
    log.check_launch();
  }
  if (backlog.large_cells == 0) return;

  count_points<<<backlog.tiles, kThreads>>>(work, pass);
  log.check_launch();
  split_cells<<<backlog.large_cells, kThreads>>>(work, pass, pass_of(work, number + 1));
  log.check_launch();
  move_points<<<backlog.tiles, kThreads>>>(work, pass);
  log.check_launch();
  run_pass<<<1, 1>>>(work, number + 1, points, rule, log);
  log.check_launch();
}

}  // namespace

void launch_build(const Workspace& work, int points, const LeafRule& rule, LaunchLog log) {
  run_pass<<<1, 1>>>(work, 0, points, rule, log);
}
