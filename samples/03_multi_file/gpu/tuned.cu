// One block steers the search from the GPU. It walks narrow levels itself. For a wide one, as a
// heavy vertex makes, it launches one child of just the right size, and then its own successor.

#include "kernels.cuh"
#include "pull.cuh"
#include "push.cuh"

namespace {

constexpr unsigned kParentThreads = 1024;

// Bottom-up levels come in runs, and their size is always the same. Launching a few at once saves
// the parents between them.
constexpr int kPullsAhead = 3;

// Each successor is one level deeper, so the chain returns to the host after this many.
constexpr int kMaxParents = 20;
static_assert(kMaxParents <= kMaxNestingDepth);
static_assert(kMaxParents * (kPullsAhead + 1) <= kMaxPendingLaunches);

__device__ __forceinline__ void launch_children(const Search& search, const Frontier& frontier,
                                                LaunchLog log) {
  if (cheaper_step(search, frontier) == Step::push) {
    push_level<<<divide_up(frontier.edges(), kPushTile), kBlockThreads>>>(search);
    log.check_launch();
    return;
  }
  for (int i = 0; i < min(kPullsAhead, search.last_level - frontier.level); ++i) {
    pull_level<<<divide_up(search.owned, kPullTile), kBlockThreads>>>(search);
    log.check_launch();
  }
}

__global__ void __launch_bounds__(kParentThreads) parent(Search search, int depth, LaunchLog log) {
  const Frontier frontier = push_while_narrow(search, *search.frontier);
  __syncthreads();
  if (threadIdx.x != 0) return;

  *search.frontier = frontier;
  if (search.stops_at(frontier) || depth == kMaxParents) {
    *search.report = frontier;
    return;
  }
  launch_children(search, frontier, log);

  // A stream keeps its order, so the successor starts when the children are done.
  parent<<<1, kParentThreads>>>(search, depth + 1, log);
  log.check_launch();
}

}  // namespace

void advance_tuned(const Search& search, const LaunchMonitor& monitor) {
  do {
    parent<<<1, kParentThreads>>>(search, 1, monitor.log());
    monitor.wait();
  } while (!search.stops_at(*search.report));
}
