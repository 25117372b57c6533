// Mariani-Silver with one device-side launch.

#include "kernels.hpp"
#include "squares.cuh"

namespace {

__global__ void tuned_child(Canvas canvas, int* dwells, const Cell* cells) {
  draw_cell(canvas, dwells, cells[blockIdx.x]);
}

}  // namespace

__global__ void tuned_parent(Canvas canvas, int* dwells, CellQueue queue, LaunchLog log) {
  __shared__ int verdicts[kParts];
  const Square tile = canvas.my_tile(blockIdx.x);
  judge_cells(canvas, tile, verdicts);

  if (threadIdx.x < kParts) {
    const Pixel corner = tile.part(threadIdx.x).corner;
    if (canvas.shows(corner)) {
      queue.cells[atomicAdd(&queue.counts->cells, 1)] = {corner, verdicts[threadIdx.x]};
    }
    __threadfence();
  }
  __syncthreads();

  if (threadIdx.x == 0 && atomicAdd(&queue.counts->tiles_done, 1) == int(gridDim.x) - 1) {
    __threadfence();
    tuned_child<<<atomicAdd(&queue.counts->cells, 0), kThreads>>>(canvas, dwells, queue.cells);
    log.check_launch();
  }
}
