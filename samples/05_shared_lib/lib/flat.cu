// The tuned variant's openings, plan and kernels, without dynamic parallelism: after each round
// the host waits, and reads how long the queue has grown.

#include "search.cuh"

namespace {

int queued(const Work& work) {
  int tasks = 0;
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(&tasks, &work.counters->queued, sizeof tasks, cudaMemcpyDeviceToHost));
  return tasks;
}

}  // namespace

void launch_flat(const Work& work) {
  seed<<<divide_up(work.opening_count, kSplitThreads), kSplitThreads>>>(work);
  Plan plan = first_plan(work);

  while (plan.batch() > 0) {
    split<<<divide_up(plan.batch(), kSplitThreads), kSplitThreads>>>(work, plan);
    plan = plan.after_split();
    plan.tail = queued(work);
  }

  if (plan.waiting() == 0) return;
  const int shared_bytes = search_shared_bytes(plan.most_missing);
  search<<<search_blocks(work, plan), kSearchThreads, shared_bytes>>>(work, plan);
}
