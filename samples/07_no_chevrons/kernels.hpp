// The kernels that main.cpp launches. The host compiler reads this too: for it, cuda_runtime.h makes
// __global__ vanish, which leaves the declaration of the host-side stub that nvcc compiles for every
// kernel. That stub's address is how cudaLaunchKernel knows the kernel.
#pragma once

#include <cuda_runtime.h>

#include "canvas.hpp"
#include "common/launch_log.hpp"

constexpr int kThreads = 256;  // In every block.

// plain: a block for each tile from first_tile on. A tile launches one child for its cells, and
// each cell one for its leaves, so the host must hand the tiles over in batches.
constexpr int kPlainBatch = 100;
static_assert(kPlainBatch * (1 + kParts) <= kMaxPendingLaunches);

__global__ void plain_parent(Canvas canvas, int* dwells, int first_tile, LaunchLog log);

// A cell on its way from the kernel that judged it to the one that draws it.
struct Cell {
  Pixel corner;
  int dwell;  // Or kMixed.
};

struct CellQueue {
  struct Counts {
    int cells;
    int tiles_done;
  };

  Cell* cells;     // Room for kParts a tile.
  Counts* counts;  // Zero at the start.
};

// tuned: a block for each tile. One child in all.
__global__ void tuned_parent(Canvas canvas, int* dwells, CellQueue queue, LaunchLog log);

// flat: a block for each tile, and then a block for each cell.
__global__ void flat_tiles(Canvas canvas, Cell* cells);
__global__ void flat_cells(Canvas canvas, int* dwells, const Cell* cells);
