// The sort without dynamic parallelism: CUB's radix sort, launched from the host.

#include <cub/device/device_radix_sort.cuh>

#include "common/device_array.hpp"
#include "sorter.hpp"

namespace cdpsort_detail {
namespace {

class FlatSorter : public Sorter {
 public:
  explicit FlatSorter(int capacity) : scratch_(scratch_bytes(capacity)) {}

  void launch(const Key* input, Key* output, int count, LaunchLog /*log*/) override {
    std::size_t bytes = scratch_.size();
    CUDA_CHECK(cub::DeviceRadixSort::SortKeys(scratch_.data(), bytes, input, output, count));
  }

 private:
  // Given no scratch, CUB only says how much it needs.
  static std::size_t scratch_bytes(int count) {
    std::size_t bytes = 0;
    CUDA_CHECK(cub::DeviceRadixSort::SortKeys<Key>(nullptr, bytes, nullptr, nullptr, count));
    return bytes;
  }

  DeviceArray<char> scratch_;
};

}  // namespace

std::unique_ptr<Sorter> make_flat(int capacity) {
  return std::make_unique<FlatSorter>(capacity);
}

}  // namespace cdpsort_detail
