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

__global__ void any_level(Search search) {
  Frontier frontier = *search.frontier;
  if (search.stops_at(frontier)) return;

  const Step step = cheaper_step(search, frontier);
  if (step == Step::pull) {
    pull_tile(search, frontier, blockIdx.x * kPullTile);
  } else {
    const EdgeIndex stride = gridDim.x * kPushTile;
    for (EdgeIndex first = blockIdx.x * kPushTile; first < frontier.edges(); first += stride) {
      push_tile(search, frontier, first);
    }
  }
  if (!in_last_block(search.blocks_done, gridDim.x)) return;

  frontier = frontier.after(step, queue_length(search));
  frontier = push_while_narrow(search, frontier);
  if (threadIdx.x == 0) *search.report = *search.frontier = frontier;
}

}  // namespace

void advance_flat(const Search& search, const LaunchMonitor& monitor) {
  const unsigned blocks = std::max(divide_up(search.owned, kPullTile), kMinBlocks);
  const int launches = search.last_level == kNoLastLevel ? kLaunchesAhead : 1;
  do {
    for (int i = 0; i < launches; ++i) any_level<<<blocks, kBlockThreads>>>(search);
    monitor.wait();
  } while (!search.stops_at(*search.report));
}
