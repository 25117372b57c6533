// The child grid for a bottom-up level. The parent in tuned.cu launches it.

#include "kernels.cuh"
#include "pull.cuh"

__global__ void pull_level(Search search) {
  const Frontier frontier = *search.frontier;
  if (search.stops_at(frontier) || cheaper_step(search, frontier) != Step::pull) return;
  pull_tile(search, frontier, blockIdx.x * kPullTile);
  finish_level(search, Step::pull);
}
