// The child grid for a wide top-down level. The parent in tuned.cu launches it.

#include "kernels.cuh"
#include "push.cuh"

__global__ void push_level(Search search, Frontier frontier) {
  push_tile<kBlockThreads>(search, frontier, blockIdx.x);
}
