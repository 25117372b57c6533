// The tuned variant's work without dynamic parallelism. The host does not know how many cells are
// mixed, so it launches a block for every one that could be, and the spare blocks return at once.

#include "kernels.hpp"
#include "squares.cuh"

__global__ void flat_tiles(Canvas canvas, int* dwells, CellQueue* queues) {
  __shared__ int verdicts[kParts];
  const Square tile = canvas.my_tile(blockIdx.x);
  judge_cells(canvas, tile, verdicts);
  queue_mixed_cells(canvas, tile, verdicts, queues[blockIdx.x / kGroupTiles]);
  fill_parts<kTileSize>(dwells + canvas.offset(tile.corner), verdicts);
}

__global__ void flat_cells(Canvas canvas, int* dwells, const CellQueue* queues) {
  const CellQueue& queue = queues[blockIdx.x / (kGroupTiles * kParts)];
  const int place = blockIdx.x % (kGroupTiles * kParts);
  if (place < queue.length) draw_mixed_cell(canvas, dwells, {queue.corners[place], kCellSize});
}
