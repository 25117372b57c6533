// Wait for a child, then go on: without the cudaDeviceSynchronize that kernels once could call.
// The parent is cut in two where it would have waited. See docs/porting.md.

#include "counter.h"

namespace {

__device__ Counts counts;
__device__ cudaError_t launch_error;

__device__ void check_launch() {
  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) launch_error = error;
}

__global__ void child(int block) {
  for (int i = 0; i < CHILD_ADDS; ++i) {
    atomicAdd(&counts.total, 1);
    atomicAdd(&counts.by_child[block], 1);
  }
}

// The parent's second half, with the same threads. What it needs of the first comes as arguments.
__global__ void continuation(int block) {
  const unsigned warp = threadIdx.x / WARP_SIZE;
  const bool leader = threadIdx.x % WARP_SIZE == 0;
  if (!leader || warp == 0) return;

  counts.seen[block][warp] = atomicAdd(&counts.by_child[block], 0);
  atomicAdd(&counts.total, LEADER_ADD);
}

__global__ void parent() {
  if (threadIdx.x != 0) return;

  child<<<1, CHILD_THREADS>>>(blockIdx.x);
  check_launch();

#ifdef USE_TAIL_LAUNCH
  // From CUDA 12: starts when this whole grid and all that it launched are done.
  continuation<<<1, blockDim, 0, cudaStreamTailLaunch>>>(blockIdx.x);
#else
  // In every toolkit: a stream keeps its order, so this starts when the child is done.
  continuation<<<1, blockDim>>>(blockIdx.x);
#endif
  check_launch();
}

cudaError_t run(Counts& result) {
  cudaError_t in_parent = cudaSuccess;
  result = {};
  if (auto error = cudaMemcpyToSymbol(counts, &result, sizeof result)) return error;
  if (auto error = cudaMemcpyToSymbol(launch_error, &in_parent, sizeof in_parent)) return error;

  parent<<<BLOCKS, WARPS * WARP_SIZE>>>();
  if (auto error = cudaGetLastError()) return error;
  if (auto error = cudaDeviceSynchronize()) return error;

  if (auto error = cudaMemcpyFromSymbol(&result, counts, sizeof result)) return error;
  if (auto error = cudaMemcpyFromSymbol(&in_parent, launch_error, sizeof in_parent)) return error;
  return in_parent;
}

}  // namespace

// No exception may cross into C, so errors travel as values.
extern "C" const char* count_on_gpu(Counts* result) {
  const cudaError_t error = run(*result);
  return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}
