// One block steers the search from the GPU. It walks narrow levels itself. For a wide one, as a
// heavy vertex makes, it launches one child of just the right size, and then its own successor.

#include "kernels.cuh"
#include "pull.cuh"
#include "push.cuh"

namespace {

constexpr unsigned kParentThreads = 1024;

// Each successor is one level deeper, so the chain returns to the host after this many.
constexpr int kMaxParents = 20;
static_assert(kMaxParents <= kMaxNestingDepth && 2 * kMaxParents <= kMaxPendingLaunches);

// `last_step` is what the previous parent's child has done.
__global__ void __launch_bounds__(kParentThreads)
    parent(Search search, Step last_step, Level last_level, int depth, LaunchLog log) {
  const Frontier previous = *search.frontier;
  Frontier frontier = previous.after(last_step, queue_length(search));
  frontier = push_while_narrow<kParentThreads>(search, frontier, last_level);
  if (threadIdx.x != 0) return;

  *search.frontier = frontier;
  if (frontier.is_last(last_level) || depth == kMaxParents) {
    *search.report = frontier;
    return;
  }

  const Step step = cheaper_step(search, frontier);
  if (step == Step::pull) {
    pull_level<<<divide_up(search.owned, kPullTile), kBlockThreads>>>(search, frontier);
  } else {
    push_level<<<divide_up(frontier.edges(), kBlockThreads), kBlockThreads>>>(search, frontier);
  }
  log.check_launch();

  // A stream keeps its order, so the successor starts when the child is done.
  parent<<<1, kParentThreads>>>(search, step, last_level, depth + 1, log);
  log.check_launch();
}

}  // namespace

void advance_tuned(const Search& search, Level last_level, const LaunchMonitor& monitor) {
  do {
    parent<<<1, kParentThreads>>>(search, Step::none, last_level, 1, monitor.log());
    monitor.wait();
  } while (!search.report->is_last(last_level));
}
