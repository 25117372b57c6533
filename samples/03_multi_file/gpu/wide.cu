// The kernel of the wide levels, and the size of its grid.

#include <algorithm>

#include "common/gpu.hpp"
#include "kernels.cuh"
#include "wide.cuh"

// The work mostly waits for memory, so it pays to fill a multiprocessor, at few registers a thread.
// These GPUs hold two blocks. Under -G the functions that the kernel calls need too many registers.
#if (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000) && !__CUDACC_DEBUG__
constexpr unsigned kBlocksPerMultiprocessor = 2;
#else
constexpr unsigned kBlocksPerMultiprocessor = 1;
#endif

__global__ void __launch_bounds__(kSearchThreads, kBlocksPerMultiprocessor)
    wide_levels(Search search) {
  work_on_wide_levels(search);
}

unsigned count_wide_blocks(bool beside_a_parent) {
  const int multiprocessors = gpu_attribute(cudaDevAttrMultiProcessorCount);
  int each = 0;
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, wide_levels, kSearchThreads, 0));
  return std::max(multiprocessors - beside_a_parent, 1) * each;
}
