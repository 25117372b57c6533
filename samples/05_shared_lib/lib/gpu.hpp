// One GPU, with the memory that a search needs.
#pragma once

#include <cstdint>
#include <vector>

#include "common/device_array.hpp"
#include "variants.hpp"

class Gpu {
 public:
  explicit Gpu(int number);

  const char* name() const { return properties_.name; }
  std::uint64_t bytes_in_use() const;
  std::uint64_t count(dfs_variant variant, int n, const std::vector<Opening>& openings);

 private:
  int number_;
  cudaDeviceProp properties_;  // Its initialiser selects the GPU, so it precedes the memory.
  DeviceArray<Opening> openings_;
  DeviceArray<Task> queue_{kQueueSize};
  DeviceArray<Counters> counters_{1};
  LaunchMonitor monitor_;
};
