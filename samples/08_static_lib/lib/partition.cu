// Counts the keys in each of some ranges of values, and groups them by range.

#include <algorithm>

#include "common/host_device.hpp"
#include "partition.hpp"
#include "span.cuh"

namespace cdpsort_detail {
namespace {

constexpr int kThreads = 512;
using Batch = BlockShape<kThreads, 12>;
constexpr int kMaxCountingBlocks = 512;  // Few, since each ends by adding up all its counts.

constexpr int kCellShift = 21;
constexpr int kCells = 1 << (kKeyBits - kCellShift);

// A block's copy of the limits, and its own count of each range.
struct BlockRanges {
  Key limits[CDPSORT_MAX_LIMITS];
  int counts[CDPSORT_MAX_LIMITS + 1];
  std::uint16_t range_of_cell[kCells + 1];  // A key's top bits leave few ranges, and mostly one.

  __device__ void open(const Key* all_limits, int n) {
    for (int i = threadIdx.x; i < n; i += kThreads) limits[i] = all_limits[i];
    for (int i = threadIdx.x; i <= n; i += kThreads) counts[i] = 0;
    if (threadIdx.x == 0) range_of_cell[kCells] = n;
    __syncthreads();
    for (Key cell = threadIdx.x; cell < kCells; cell += kThreads) {
      range_of_cell[cell] = search(cell << kCellShift, 0, n);
    }
    __syncthreads();
  }

  __device__ int range_of(Key key) const {
    const int cell = key >> kCellShift;
    return search(key, range_of_cell[cell], range_of_cell[cell + 1]);
  }

  __device__ int search(Key key, int lowest, int highest) const {
    while (lowest < highest) {
      const int middle = (lowest + highest) / 2;
      if (limits[middle] <= key) {
        lowest = middle + 1;
      } else {
        highest = middle;
      }
    }
    return lowest;
  }
};

__global__ void count_ranges(const Key* input, int count, const Key* limits, int n, int* sizes) {
  __shared__ BlockRanges block;
  block.open(limits, n);
  const Span all{input, 0, count, kKeyBits};
  for (int index = blockIdx.x; index < divide_up(count, Batch::kKeys); index += gridDim.x) {
    const Span batch = all.part(index, Batch::kKeys);
    Key keys[Batch::kKeysPerThread];
    Batch::load(batch, keys);
    Batch::for_each(batch.size,
                    [&](int i, int) { atomicAdd(&block.counts[block.range_of(keys[i])], 1); });
  }
  __syncthreads();
  for (int range = threadIdx.x; range <= n; range += kThreads) {
    if (block.counts[range] > 0) atomicAdd(&sizes[range], block.counts[range]);
  }
}

// One thread.
__global__ void place_ranges(const int* __restrict__ sizes, int n, int* __restrict__ places) {
  for (int range = 0, place = 0; range <= n; place += sizes[range++]) places[range] = place;
}

// One block a batch. It numbers its keys within their ranges, and takes that many places in each.
__global__ void group_by_range(const Key* input, Key* output, int count, const Key* limits, int n,
                               int* places) {
  __shared__ BlockRanges block;
  const Span batch = Span{input, 0, count, kKeyBits}.part(blockIdx.x, Batch::kKeys);
  Key keys[Batch::kKeysPerThread];
  Batch::load(batch, keys);
  block.open(limits, n);

  int ranges[Batch::kKeysPerThread];
  int numbers[Batch::kKeysPerThread];
  Batch::for_each(batch.size, [&](int i, int) {
    ranges[i] = block.range_of(keys[i]);
    numbers[i] = atomicAdd(&block.counts[ranges[i]], 1);
  });
  __syncthreads();

  int* const starts = block.counts;
  for (int range = threadIdx.x; range <= n; range += kThreads) {
    if (block.counts[range] > 0) starts[range] = atomicAdd(&places[range], block.counts[range]);
  }
  __syncthreads();
  Batch::for_each(batch.size,
                  [&](int i, int) { output[starts[ranges[i]] + numbers[i]] = keys[i]; });
}

}  // namespace

void Partitioner::run(const Key* input, Key* output, int count, const std::vector<Key>& limits,
                      std::int64_t* sizes) {
  const int n = static_cast<int>(limits.size());
  const int batches = std::max(divide_up(count, Batch::kKeys), 1);
  CUDA_CHECK(cudaMemcpyAsync(limits_.data(), limits.data(), n * sizeof(Key), cudaMemcpyDefault));
  sizes_.fill_bytes(0);
  count_ranges<<<std::min(batches, kMaxCountingBlocks), kThreads>>>(input, count, limits_.data(), n,
                                                                    sizes_.data());
  if (output != nullptr) {
    place_ranges<<<1, 1>>>(sizes_.data(), n, places_.data());
    group_by_range<<<batches, kThreads>>>(input, output, count, limits_.data(), n, places_.data());
  }
  CUDA_CHECK(cudaGetLastError());
  std::copy_n(sizes_.download(n + 1).begin(), n + 1, sizes);
}

}  // namespace cdpsort_detail
