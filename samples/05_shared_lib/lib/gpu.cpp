#include "gpu.hpp"

namespace {

cudaDeviceProp select_gpu(int number) {
  cudaDeviceProp properties{};
  CUDA_CHECK(cudaSetDevice(number));
  CUDA_CHECK(cudaGetDeviceProperties(&properties, number));
  return properties;
}

}  // namespace

Gpu::Gpu(int number) : number_(number), properties_(select_gpu(number)) {}

std::uint64_t Gpu::bytes_in_use() const {
  std::size_t free = 0;
  std::size_t total = 0;
  CUDA_CHECK(cudaSetDevice(number_));
  CUDA_CHECK(cudaMemGetInfo(&free, &total));
  return total - free;
}

std::uint64_t Gpu::count(dfs_variant variant, int n, const std::vector<Opening>& openings) {
  if (openings.empty()) return 0;
  CUDA_CHECK(cudaSetDevice(number_));
  cudaGetLastError();  // An error left by the caller's own CUDA calls is not this search's.

  if (openings.size() > openings_.size()) openings_ = DeviceArray<Opening>(openings.size());
  openings_.upload(openings);
  counters_.fill_bytes(0);

  const Work work{n,
                  static_cast<int>(openings.size()),
                  openings_.data(),
                  queue_.data(),
                  counters_.data(),
                  properties_.multiProcessorCount,
                  monitor_.log()};
  switch (variant) {
    case DFS_TUNED:
      launch_tuned(work);
      break;
    case DFS_PLAIN:
      launch_plain(work);
      break;
    case DFS_FLAT:
      launch_flat(work);
      break;
  }
  monitor_.wait();
  return counters_.download()[0].solutions;
}
