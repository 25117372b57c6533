// Without dynamic parallelism: CUB gives every row one block, however long the row is.

#include <cub/device/device_segmented_reduce.cuh>

#include "kernels.cuh"

namespace {

// With no scratch, CUB only says how much it needs.
void segmented_sum(DeviceRows rows, void* scratch, std::size_t& scratch_bytes) {
  CUDA_CHECK(cub::DeviceSegmentedReduce::Sum(scratch, scratch_bytes, rows.values, rows.sums,
                                             static_cast<int>(rows.count), rows.offsets,
                                             rows.offsets + 1));
}

}  // namespace

std::size_t flat_scratch_bytes(DeviceRows rows) {
  std::size_t bytes = 0;
  segmented_sum(rows, nullptr, bytes);
  return bytes;
}

void flat_sums(DeviceRows rows, void* scratch, std::size_t scratch_bytes) {
  segmented_sum(rows, scratch, scratch_bytes);
}
