// A recursive merge sort: to make sorted runs of some length, make runs of half that length, and
// merge them in pairs.
//
// The textbook version calls itself once for each half, which here would be a launch for every few
// thousand keys, and far more than may be pending. This one calls itself once for all the halves.

#include <cub/block/block_radix_sort.cuh>

#include "common/device_array.hpp"
#include "common/host_device.hpp"
#include "sorter.hpp"

namespace cdpsort_detail {
namespace {

constexpr int kThreads = 256;
constexpr int kKeysPerThread = 8;
constexpr int kShortRun = kThreads * kKeysPerThread;  // One block sorts this many.

// Each halving is one level of nesting, and two launches.
constexpr int kMaxHalvings = 19;
static_assert((kShortRun << kMaxHalvings) == CDPSORT_MAX_KEYS);
static_assert(kMaxHalvings + 2 <= kMaxNestingDepth && 2 * kMaxHalvings < kMaxPendingLaunches);

__global__ void sort_short_runs(const Key* input, Key* output, int count) {
  using BlockSort = cub::BlockRadixSort<Key, kThreads, kKeysPerThread>;
  __shared__ BlockSort::TempStorage storage;

  const int first = blockIdx.x * kShortRun + threadIdx.x * kKeysPerThread;
  Key keys[kKeysPerThread];
  for (int i = 0; i < kKeysPerThread; ++i) {
    keys[i] = first + i < count ? input[first + i] : kLastKey;
  }
  BlockSort(storage).Sort(keys);
  for (int i = 0; i < kKeysPerThread; ++i) {
    if (first + i < count) output[first + i] = keys[i];
  }
}

// How many keys of a sorted run go before `key`.
__device__ int count_before(Key key, const Key* run, int size, bool run_wins_ties) {
  int low = 0;
  int high = size;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (run[middle] < key || (run[middle] == key && run_wins_ties)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// One thread a key. Its place is its place in its own run plus its place in the other.
__global__ void merge_pairs(const Key* runs, Key* merged, int count, int run_length) {
  const int at = blockIdx.x * kThreads + threadIdx.x;
  if (at >= count) return;

  const int own_run = at / run_length * run_length;
  const int other_run = own_run ^ run_length;  // The length is a power of two.
  const int other_size = min(run_length, count - other_run);
  const int in_other = count_before(runs[at], runs + other_run, other_size, other_run < own_run);
  merged[min(own_run, other_run) + (at - own_run) + in_other] = runs[at];
}

// One thread. Leaves sorted runs of `run_length` keys in `output`, and overwrites `spare`.
__global__ void make_runs(const Key* input, Key* output, Key* spare, int count, int run_length,
                          LaunchLog log) {
  if (run_length == kShortRun) {
    sort_short_runs<<<divide_up(count, kShortRun), kThreads>>>(input, output, count);
    log.check_launch();
    return;
  }

  const int half = run_length / 2;
  make_runs<<<1, 1>>>(input, spare, output, count, half, log);
  log.check_launch();
  // In the same stream, so this starts when that call and all its descendants are done.
  merge_pairs<<<divide_up(count, kThreads), kThreads>>>(spare, output, count, half);
  log.check_launch();
}

class PlainSorter : public Sorter {
 public:
  explicit PlainSorter(int capacity) : spare_(capacity) {}

  void launch(const Key* input, Key* output, int count, LaunchLog log) override {
    int run_length = kShortRun;
    while (run_length < count) run_length *= 2;
    make_runs<<<1, 1>>>(input, output, spare_.data(), count, run_length, log);
  }

 private:
  DeviceArray<Key> spare_;
};

}  // namespace

std::unique_ptr<Sorter> make_plain(int capacity) {
  return std::make_unique<PlainSorter>(capacity);
}

}  // namespace cdpsort_detail
