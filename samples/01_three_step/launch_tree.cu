// A kernel that launches kernels. This file is why the build needs nvcc -dc and nvcc -dlink.

#include <stdexcept>

#include "launch_tree.hpp"

namespace {

struct Tally {
  int threads;
  cudaError_t launch_error;
};

__device__ Tally tally;

__global__ void child() {
  atomicAdd(&tally.threads, 1);
}

__global__ void parent() {
  child<<<1, kThreadsPerChild>>>();

  // The host never hears of a failed device-side launch, unless the parent tells it.
  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) tally.launch_error = error;
}

void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

}  // namespace

int count_children_on_gpu() {
  Tally result{};
  check(cudaMemcpyToSymbol(tally, &result, sizeof result));

  parent<<<1, kChildren>>>();
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());  // A parent is not finished until its children are.

  check(cudaMemcpyFromSymbol(&result, tally, sizeof result));
  check(result.launch_error);
  return result.threads;
}
