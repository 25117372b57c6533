#include "search.cuh"

namespace {

constexpr unsigned kWholeWarp = 0xffffffff;

// A block's arrays in shared memory are interleaved, element k of every thread side by side, so
// that the threads of a warp use different banks whichever elements they are at.
struct SharedRows {
  Row* first;

  __device__ Row& operator[](int index) const { return first[index * kSearchThreads]; }
};

struct SharedStack {
  Board* bottom;
  int top = 0;

  __device__ bool empty() const { return top == 0; }
  __device__ void push(const Board& board) {
    bottom[top] = board;
    top += kSearchThreads;
  }
  __device__ Board pop() {
    top -= kSearchThreads;
    return bottom[top];
  }
};

__device__ Board board_of(const Task& task, const Opening& opening) {
  Board board{task.free, task.rising, task.falling, 0};
  board.untried = candidates(board, opening.rows[count_of(task.free)]);
  return board;
}

// One thread's depth-first search, cut into equal steps so that a warp can take them together.
class Searcher {
 public:
  __device__ Searcher(Board* stack, Row* rows) : stack_{stack}, rows_{rows} {}

  __device__ bool busy() const { return board_.untried != 0; }
  __device__ bool needs_task() const { return !busy() && weight_ != 0; }
  __device__ unsigned long long solutions() const { return solutions_; }

  __device__ void start(const Task& task, const Opening& opening) {
#pragma unroll 1
    for (int missing = 0; missing < count_of(task.free); ++missing) {
      rows_[missing] = opening.rows[missing];
    }
    weight_ = opening.weight;
    board_ = board_of(task, opening);
    if (board_.free == 0) solutions_ += weight_;
  }

  // From now on its steps do nothing, and it can go on taking them with the rest of its warp.
  __device__ void retire() {
    board_ = {};
    rows_[0] = {};
    weight_ = 0;
  }

  // Places one queen. A board with no other choice is not kept, so a dead end always leads back to
  // one that has, and no step is spent on merely backing up.
  __device__ void step() {
    const Columns queen = take_lowest(board_.untried);
    if (board_.untried != 0) stack_.push(board_);
    board_ = with_queen(board_, queen, rows_);
    if (board_.free == 0) solutions_ += weight_;
    if (board_.untried == 0 && !stack_.empty()) board_ = stack_.pop();
  }

 private:
  SharedStack stack_;
  SharedRows rows_;
  Board board_{};
  unsigned weight_ = 1;  // 0 once retired.
  unsigned long long solutions_ = 0;
};

__device__ void take_task(Searcher& searcher, const Work& work, const Plan& plan) {
  const int index = plan.head + atomicAdd(&work.counters->taken, 1);
  if (index < plan.tail) {
    const Task task = work.queue[index];
    searcher.start(task, work.openings[task.opening]);
  } else {
    searcher.retire();
  }
}

}  // namespace

__global__ void seed(Work work) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index == 0) work.counters->queued = work.opening_count;
  if (index < work.opening_count) work.queue[index] = {work.openings[index].free, 0, 0, index};
}

__global__ void split(Work work, Plan plan) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= plan.batch()) return;

  const Task task = work.queue[plan.head + index];
  if (count_of(task.free) < plan.most_missing) {
    // Only the largest are split. One task far larger than the rest would keep the GPU waiting.
    work.queue[atomicAdd(&work.counters->queued, 1)] = task;
    return;
  }

  const Opening& opening = work.openings[task.opening];
  Board board = board_of(task, opening);
  int slot = atomicAdd(&work.counters->queued, count_of(board.untried));
  while (board.untried != 0) {
    const Columns queen = take_lowest(board.untried);
    const Board child = with_queen(board, queen, opening.rows);
    work.queue[slot++] = {child.free, child.rising, child.falling, task.opening};
  }
}

// The threads stay, and each takes a new task as soon as it has finished one. The votes keep a warp
// in step: it leaves the inner loop only while one of its threads looks for work.
__global__ void search(Work work, Plan plan) {
  extern __shared__ Board stacks[];
  Row* const rows =
      reinterpret_cast<Row*>(stacks + stack_depth(plan.most_missing) * kSearchThreads);
  Searcher searcher(stacks + threadIdx.x, rows + threadIdx.x);

  while (true) {
    while (searcher.needs_task()) take_task(searcher, work, plan);
    if (!__any_sync(kWholeWarp, searcher.busy())) break;
    do {
      searcher.step();
    } while (!__any_sync(kWholeWarp, searcher.needs_task()));
  }
  atomicAdd(&work.counters->solutions, searcher.solutions());
}
