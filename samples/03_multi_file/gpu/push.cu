// The child grid for a wide top-down level. The parent in tuned.cu launches it.

#include "kernels.cuh"
#include "push.cuh"

__global__ void push_level(Search search) {
  const Frontier frontier = *search.frontier;
  push_tile(search, frontier, blockIdx.x * kPushTile);
  finish_level(search, Step::push);
}
