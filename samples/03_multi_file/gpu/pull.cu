// The child grid for a bottom-up level. The parent in tuned.cu launches it.

#include "kernels.cuh"
#include "pull.cuh"

__global__ void pull_level(Search search, Frontier frontier) {
  pull_tile(search, frontier, blockIdx.x);
}
