// The same steps as in tuned.cu, without dynamic parallelism. Asking the GPU what comes next would
// cost the host a round trip a level, so it queues several launches of one kernel that can do
// either step. Their size is a guess, and those left over at the end do nothing.

#include <algorithm>

#include "kernels.cuh"
#include "pull.cuh"
#include "push.cuh"

namespace {

constexpr int kLaunchesAhead = 8;
constexpr unsigned kMinBlocks = 256;

// True for the block that gets here last, which may then read what all the others wrote.
__device__ bool is_last_block(const Search& search) {
  __syncthreads();
  bool last = false;
  if (threadIdx.x == 0) {
    __threadfence();
    last = atomicInc(search.blocks_done, gridDim.x - 1) == gridDim.x - 1;
    if (last) __threadfence();
  }
  return __syncthreads_or(last) != 0;
}

__global__ void any_level(Search search, Level last_level) {
  Frontier frontier = *search.frontier;
  if (frontier.is_last(last_level)) return;

  const Step step = cheaper_step(search, frontier);
  if (step == Step::pull) {
    if (blockIdx.x * kPullTile < search.owned) pull_tile(search, frontier, blockIdx.x);
  } else {
    for (unsigned tile = blockIdx.x; tile * kBlockThreads < frontier.edges(); tile += gridDim.x) {
      push_tile<kBlockThreads>(search, frontier, tile);
    }
  }
  if (!is_last_block(search)) return;

  frontier = frontier.after(step, queue_length(search));
  frontier = push_while_narrow<kBlockThreads>(search, frontier, last_level);
  if (threadIdx.x == 0) *search.report = *search.frontier = frontier;
}

}  // namespace

void advance_flat(const Search& search, Level last_level, const LaunchMonitor& monitor) {
  const unsigned blocks = std::max(divide_up(search.owned, kPullTile), kMinBlocks);
  const int launches = last_level == kNoLastLevel ? kLaunchesAhead : 1;
  do {
    for (int i = 0; i < launches; ++i) any_level<<<blocks, kBlockThreads>>>(search, last_level);
    monitor.wait();
  } while (!search.report->is_last(last_level));
}
