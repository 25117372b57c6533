#include "subtree.cuh"

namespace {

constexpr int kPointsPerThread = kSubtreePoints / kSubtreeThreads;

// The sizes of each cell's quadrants, kept at the position of the cell's first point. The extra
// column puts the four in different banks of shared memory.
using Sizes = int[4][kSubtreePoints + 1];

// A point on its way down the tree. A level takes it three steps, with a barrier after each.
struct Traveller {
  Point point;
  Cell cell;  // Its `first` counts from the start of the subtree.
  int place;  // Among the cell's points. The one in place 0 acts for the cell.
  bool moving;

  __device__ void clear(Sizes& sizes) const {
    if (!moving || place != 0) return;
    for (int quadrant = 0; quadrant < 4; ++quadrant) sizes[quadrant][cell.first] = 0;
  }

  __device__ void take_place(Sizes& sizes) {
    if (moving) place = atomicAdd(&sizes[quadrant_of(point, cell.depth)][cell.first], 1);
  }

  __device__ void descend(const Sizes& sizes, const LeafRule& rule) {
    if (!moving) return;
    const int quadrant = quadrant_of(point, cell.depth);
    int first = cell.first;
    for (int earlier = 0; earlier < 3; ++earlier) {
      if (earlier < quadrant) first += sizes[earlier][cell.first];
    }
    cell = child_of(cell, quadrant, first, sizes[quadrant][cell.first]);
    moving = !rule.is_leaf(cell);
  }
};

// The loops over a thread's travellers use an index: range-for would move them to local memory.
using Travellers = Traveller[kPointsPerThread];

// Takes the block's points one level down. Returns whether any has further to go.
__device__ bool descend_level(Travellers& mine, const LeafRule& rule) {
  __shared__ Sizes sizes;

  for (int i = 0; i < kPointsPerThread; ++i) mine[i].clear(sizes);
  __syncthreads();
  for (int i = 0; i < kPointsPerThread; ++i) mine[i].take_place(sizes);
  __syncthreads();
  bool moving = false;
  for (int i = 0; i < kPointsPerThread; ++i) {
    mine[i].descend(sizes, rule);
    moving |= mine[i].moving;
  }
  return __syncthreads_or(moving) != 0;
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

// A traveller past the subtree's last point never moves, so its place stays out of range.
__device__ void store(const Travellers& mine, const Cell& root, const Workspace& work) {
  int leaves = 0;
  for (int i = 0; i < kPointsPerThread; ++i) leaves += mine[i].place == 0 ? 1 : 0;
  Cell* next_leaf = reserve_leaves(work, leaves);

  for (int i = 0; i < kPointsPerThread; ++i) {
    Cell leaf = mine[i].cell;
    leaf.first += root.first;
    if (mine[i].place < leaf.count) work.points[leaf.first + mine[i].place] = mine[i].point;
    if (mine[i].place == 0) *next_leaf++ = leaf;
  }
}

}  // namespace

__global__ void __launch_bounds__(kSubtreeThreads)
    build_subtrees(Workspace work, const Point* from, LeafRule rule) {
  const Cell root = work.small_cells[blockIdx.x];
  const Cell start{root.column, root.row, root.depth, 0, root.count};

  Travellers mine;
  for (int i = 0; i < kPointsPerThread; ++i) {
    const int place = i * kSubtreeThreads + threadIdx.x;
    const bool present = place < root.count;
    mine[i] = {present ? from[root.first + place] : Point{}, start, place, present};
  }
  for (bool more = !rule.is_leaf(root); more;) more = descend_level(mine, rule);
  store(mine, root, work);
}
