// The tuned variant's work without dynamic parallelism. The host cannot know which cells are mixed,
// so it gives a block to every one.

#include "kernels.hpp"
#include "squares.cuh"

__global__ void flat_tiles(Canvas canvas, Cell* cells) {
  __shared__ int verdicts[kParts];
  const Square tile = canvas.my_tile(blockIdx.x);
  judge_cells(canvas, tile, verdicts);
  if (threadIdx.x >= kParts) return;
  cells[blockIdx.x * kParts + threadIdx.x] = {tile.part(threadIdx.x).corner, verdicts[threadIdx.x]};
}

__global__ void flat_cells(Canvas canvas, int* dwells, const Cell* cells) {
  const Cell cell = cells[blockIdx.x];
  if (canvas.shows(cell.corner)) draw_cell(canvas, dwells, cell);
}
