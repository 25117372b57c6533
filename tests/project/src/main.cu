#include "kernels.cuh"
#include "project.h"

__device__ int answer;

__global__ void parent() {
  child<<<1, 1>>>(&answer, SCALE);
}

int scale_in_cuda() {
  return SCALE;
}

int run_kernels() {
  int result = 0;
  parent<<<1, 1>>>();
  return cudaMemcpyFromSymbol(&result, answer, sizeof result) == cudaSuccess ? result : -1;
}
