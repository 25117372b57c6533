// All that a job asks of CUDA. A program that reaches its GPU only through a library, as sample 05
// does, defines COMMON_WITHOUT_CUDA and writes these functions itself.
#pragma once

#include <algorithm>
#include <cstddef>

#include "errors.hpp"

struct GpuIdentity {
  char name[256];
  char uuid[16];
};

inline int visible_gpus();  // Those that CUDA_VISIBLE_DEVICES leaves; 0 without a driver.
inline GpuIdentity use_gpu(int number);
inline void wait_for_gpu();
inline void empty_gpu_cache();
inline std::size_t gpu_bytes_in_use();  // By all processes, and by CUDA itself.

#ifndef COMMON_WITHOUT_CUDA
#include "device_array.hpp"

// A figure of the GPU in use.
inline int gpu_attribute(cudaDeviceAttr attribute) {
  int gpu = 0;
  int value = 0;
  CUDA_CHECK(cudaGetDevice(&gpu));
  CUDA_CHECK(cudaDeviceGetAttribute(&value, attribute, gpu));
  return value;
}

// CUDA gives the same error for no driver as for an old one. Only the first means "no GPU", and a
// driver version of 0 tells them apart.
int visible_gpus() {
  int driver = 0;
  int gpus = 0;
  CUDA_CHECK(cudaDriverGetVersion(&driver));
  const cudaError_t error = cudaGetDeviceCount(&gpus);
  if (driver == 0 || error == cudaErrorNoDevice) return 0;
  throw_on_cuda_error(error, "cudaGetDeviceCount");
  return gpus;
}

GpuIdentity use_gpu(int number) {
  cudaDeviceProp properties{};
  CUDA_CHECK(cudaSetDevice(number));
  CUDA_CHECK(cudaFree(nullptr));  // Before CUDA 12 it takes this to make the context.
  CUDA_CHECK(cudaGetDeviceProperties(&properties, number));
  GpuIdentity identity{};
  std::copy_n(properties.name, sizeof identity.name, identity.name);
  std::copy_n(properties.uuid.bytes, sizeof identity.uuid, identity.uuid);
  return identity;
}

void wait_for_gpu() {
  CUDA_CHECK(cudaDeviceSynchronize());
}

void empty_gpu_cache() {
  static DeviceArray<char> filler(std::size_t{2} * gpu_attribute(cudaDevAttrL2CacheSize));
  filler.fill_bytes(0);
}

std::size_t gpu_bytes_in_use() {
  std::size_t free = 0;
  std::size_t total = 0;
  CUDA_CHECK(cudaMemGetInfo(&free, &total));
  return total - free;
}
#endif
