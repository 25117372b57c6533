// Someone else's use of dynamic parallelism, to share a process with libdfs.

namespace {

__device__ cudaError_t outcome;

__global__ void child() {
  outcome = cudaSuccess;
}

__global__ void parent() {
  outcome = cudaErrorNotReady;
  child<<<1, 1>>>();
  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) outcome = error;
}

cudaError_t launch() {
  cudaError_t on_gpu = cudaErrorUnknown;
  parent<<<1, 1>>>();
  if (auto error = cudaGetLastError()) return error;
  if (auto error = cudaMemcpyFromSymbol(&on_gpu, outcome, sizeof on_gpu)) return error;
  return on_gpu;
}

}  // namespace

extern "C" const char* neighbour_launch() {
  return cudaGetErrorName(launch());
}
