// The GPU plans its own search. Each round looks at what the last one found, and launches a grid of
// just that size; the host launches once and waits once. The kernels are in search.cu.

#include "search.cuh"

namespace {

// A round makes two launches, and is one level deeper than the round before it.
static_assert(2 * kMaxRounds + 1 <= kMaxPendingLaunches);
static_assert(kMaxRounds + 2 <= kMaxNestingDepth);

__global__ void run_round(Work work, Plan plan) {
  plan.tail = work.counters->queued;
  if (plan.waiting() == 0) return;

  if (plan.batch() == 0) {
    const int shared_bytes = search_shared_bytes(plan.most_missing);
    search<<<search_blocks(work, plan), kSearchThreads, shared_bytes>>>(work, plan);
    work.log.check_launch();
    return;
  }

  split<<<divide_up(plan.batch(), kSplitThreads), kSplitThreads>>>(work, plan);
  work.log.check_launch();
  // In the same stream, so it starts when the split is done.
  run_round<<<1, 1>>>(work, plan.after_split());
  work.log.check_launch();
}

}  // namespace

void launch_tuned(const Work& work) {
  seed<<<divide_up(work.opening_count, kSplitThreads), kSplitThreads>>>(work);
  run_round<<<1, 1>>>(work, first_plan(work));
}
