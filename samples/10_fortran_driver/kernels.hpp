// The kernels' entry point, and the memory that they work in.
#pragma once

#include "common/launch_log.hpp"
#include "quadtree.hpp"

constexpr int kLevelsPerPass = 5;
constexpr int kPasses = kMaxDepth / kLevelsPerPass;
constexpr int kBins = 1 << (2 * kLevelsPerPass);  // A cell's descendants, one pass further down.
constexpr int kSubtreePoints = 2048;              // A cell with more is "large".
constexpr int kTilePoints = 4096;

// One block's part of a large cell.
struct Tile {
  int cell;
  int first;
};

// How much work waits for a pass.
struct Backlog {
  int small_cells;
  int large_cells;
  int tiles;
};

// The large cells of a level share no points. A small cell is a child of a large one, or the root.
constexpr int max_large_cells(int points) {
  return points / (kSubtreePoints + 1);
}
constexpr int max_small_cells(int points) {
  return 4 * kLevelsPerPass * max_large_cells(points) + 1;
}
constexpr int max_tiles(int points) {
  return points / kTilePoints + max_large_cells(points);
}

// All in GPU memory.
struct Workspace {
  const Point* input;
  Point* points;  // The result: the input, leaf by leaf,
  Cell* leaves;   // and the leaves, in no particular order.
  int* leaf_count;

  Point* spare_points;
  Backlog* backlogs;  // One for each pass, and one for what the last pass leaves.
  Cell* small_cells;
  Cell* large_cells[2];  // A pass reads one list of each pair, and writes the other.
  Tile* tiles[2];
  int* bin_counts;  // kBins for each large cell. They must be zero, and are left so.
  int* bin_cursors;
};

// Starts to build the tree of the first `points` of the input. The host launches one thread.
void launch_build(const Workspace& work, int points, const LeafRule& rule, LaunchLog log);
