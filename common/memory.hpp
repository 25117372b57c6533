// Refuses work that memory cannot hold, before any time is spent on it.
#pragma once

#include <cuda_runtime.h>
#include <unistd.h>

#include <cmath>
#include <cstddef>
#include <string>

#include "errors.hpp"
#include "job.hpp"

// Sizes are doubles, so that no product of a user's numbers can overflow.
inline void require_bytes(const std::string& what, double needed, double available,
                          const std::string& where) {
  if (needed <= available) return;
  const auto megabytes = [](double bytes) { return std::to_string(std::llround(bytes / 1e6)); };
  throw BadInput(what + " needs " + megabytes(needed) + " MB of " + where +
                 " memory, and there is " + megabytes(available) + " MB");
}

inline double host_memory_bytes() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

// Collective. The sizes are this rank's; ranks that share a host or a GPU are taken to need alike.
inline void require_memory(Job& job, const std::string& what, double host_bytes, double gpu_bytes) {
  job.together([&] {
    if (job.on_gpu()) {
      constexpr double kDeviceRuntimeBytes = 128e6;
      std::size_t free = 0;
      std::size_t total = 0;
      CUDA_CHECK(cudaMemGetInfo(&free, &total));
      const double needed = (gpu_bytes + kDeviceRuntimeBytes) * job.ranks_on_gpu();
      require_bytes(what, needed, static_cast<double>(free), "GPU");
    }
    require_bytes(what, host_bytes * job.ranks_on_host(), host_memory_bytes(), "host");
  });
}
