// The kernels that the tuned and flat variants share, and the grids that they need.
#pragma once

#include "plan.hpp"

constexpr int kSplitThreads = 256;
constexpr int kSearchThreads = 64;

// Starts the queue with a task for each opening. A thread for each.
__global__ void seed(Work work);

// Takes the plan's batch of tasks, and appends their children to the queue. A thread for each task.
__global__ void split(Work work, Plan plan);

// Counts the solutions of all waiting tasks.
__global__ void search(Work work, Plan plan);

// Enough to fill the GPU, unless there are fewer tasks than that.
HOST_DEVICE inline int search_blocks(const Work& work, const Plan& plan) {
  constexpr int kMaxResidentThreads = 2048;
  const int resident = work.multiprocessors * kMaxResidentThreads;
  return divide_up(plan.waiting() < resident ? plan.waiting() : resident, kSearchThreads);
}

// A board goes on the stack while it has a choice left, which takes two missing queens.
HOST_DEVICE constexpr int stack_depth(int missing) {
  return missing > 1 ? missing - 1 : 0;
}

// Each thread keeps its stack and its opening's rows in shared memory.
HOST_DEVICE constexpr int search_shared_bytes(int missing) {
  return kSearchThreads * (stack_depth(missing) * sizeof(Board) + (missing + 1) * sizeof(Row));
}
static_assert(search_shared_bytes(DFS_MAX_N) <= 48 * 1024);
