#include "subtree.cuh"

namespace {

constexpr int kPointsPerThread = kSubtreePoints / kSubtreeThreads;

// A point on its way down the tree.
struct Traveller {
  Point point;
  Cell cell;
  int place;  // Among the cell's points. The one in place 0 acts for the cell.
  bool present;
  bool moving;
};

using Travellers = Traveller[kPointsPerThread];

__device__ bool any_moving(const Travellers& mine) {
  bool moving = false;
#pragma unroll
  for (const Traveller& traveller : mine) moving |= traveller.moving;
  return __syncthreads_or(moving) != 0;
}

// Moves the points of every cell that is not a leaf into its quadrants.
__device__ void descend(Travellers& mine, int root_first, const LeafRule& rule) {
  // The sizes of a cell's quadrants, kept at the position of the cell's first point.
  // The extra column puts the four in different memory banks.
  __shared__ int sizes[4][kSubtreePoints + 1];

#pragma unroll
  for (const Traveller& traveller : mine) {
    if (!traveller.moving || traveller.place != 0) continue;
    for (auto& of_quadrant : sizes) of_quadrant[traveller.cell.first - root_first] = 0;
  }
  __syncthreads();

#pragma unroll
  for (Traveller& traveller : mine) {
    if (!traveller.moving) continue;
    const int quadrant = quadrant_of(traveller.point, traveller.cell.depth);
    traveller.place = atomicAdd(&sizes[quadrant][traveller.cell.first - root_first], 1);
  }
  __syncthreads();

#pragma unroll
  for (Traveller& traveller : mine) {
    if (!traveller.moving) continue;
    const int quadrant = quadrant_of(traveller.point, traveller.cell.depth);
    const int position = traveller.cell.first - root_first;
    int first = traveller.cell.first;
    for (int earlier = 0; earlier < 3; ++earlier) {
      if (earlier < quadrant) first += sizes[earlier][position];
    }
    traveller.cell = child_of(traveller.cell, quadrant, first, sizes[quadrant][position]);
    traveller.moving = !rule.is_leaf(traveller.cell);
  }
}

// Room for `count` of this thread's leaves in the list, at one global atomic for the whole block.
__device__ Cell* reserve_leaves(const Workspace& work, int count) {
  __shared__ int block_count;
  __shared__ int block_first;

  if (threadIdx.x == 0) block_count = 0;
  __syncthreads();
  const int offset = count > 0 ? atomicAdd(&block_count, count) : 0;
  __syncthreads();
  if (threadIdx.x == 0) block_first = atomicAdd(work.leaf_count, block_count);
  __syncthreads();
  return work.leaves + block_first + offset;
}

__device__ void store(const Travellers& mine, const Workspace& work) {
  int leaves = 0;
#pragma unroll
  for (const Traveller& traveller : mine) leaves += traveller.present && traveller.place == 0;
  Cell* next_leaf = reserve_leaves(work, leaves);

#pragma unroll
  for (const Traveller& traveller : mine) {
    if (!traveller.present) continue;
    work.points[traveller.cell.first + traveller.place] = traveller.point;
    if (traveller.place == 0) *next_leaf++ = traveller.cell;
  }
}

}  // namespace

__global__ void __launch_bounds__(kSubtreeThreads)
    build_subtrees(Workspace work, const Point* from, LeafRule rule) {
  const Cell root = work.small_cells[blockIdx.x];
  const bool root_splits = !rule.is_leaf(root);

  Travellers mine;
#pragma unroll
  for (int i = 0; i < kPointsPerThread; ++i) {
    const int place = i * kSubtreeThreads + threadIdx.x;
    const bool present = place < root.count;
    const Point point = present ? from[root.first + place] : Point{};
    mine[i] = {point, root, place, present, present && root_splits};
  }
  while (any_moving(mine)) descend(mine, root.first, rule);
  store(mine, work);
}
