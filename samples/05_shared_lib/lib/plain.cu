// A parent for each opening launches a child grid, with a block for each place of the next queen.
// Each child thread places two more queens, and searches what is left by itself.

#include <algorithm>

#include "variants.hpp"

namespace {

// Each parent makes one launch, and a batch starts when the one before it is done.
constexpr int kBatch = 1024;
static_assert(kBatch <= kMaxPendingLaunches);

// Places a queen on the candidate number `choice`, if there are that many. A complete board has
// the one choice of staying as it is.
__device__ bool choose(Board& board, int choice, const Opening& opening) {
  if (board.free == 0) return choice == 0;
  if (choice >= count_of(board.untried)) return false;
  for (int passed = 0; passed < choice; ++passed) take_lowest(board.untried);
  const Columns queen = take_lowest(board.untried);
  board = with_queen(board, queen, opening.rows);
  return true;
}

// Depth-first search. A thread's call stack is small, so this keeps a stack of its own.
__device__ unsigned long long completions(const Board& start, const Opening& opening) {
  unsigned long long found = 0;
  Board stack[DFS_MAX_N];
  int depth = 0;
  stack[0] = start;
  while (depth >= 0) {
    Board& board = stack[depth];
    if (board.free == 0) ++found;
    if (board.untried == 0) {
      --depth;
    } else {
      const Columns queen = take_lowest(board.untried);
      stack[++depth] = with_queen(board, queen, opening.rows);
    }
  }
  return found;
}

__global__ void child(const Opening* opening, Counters* counters) {
  Board board = first_board(*opening);
  if (!choose(board, blockIdx.x, *opening)) return;
  if (!choose(board, threadIdx.y, *opening)) return;
  if (!choose(board, threadIdx.x, *opening)) return;
  atomicAdd(&counters->solutions, opening->weight * completions(board, *opening));
}

// A block each, since the children of one block would share a stream and run one after another.
__global__ void parent(Work work, int first) {
  const Opening* opening = &work.openings[first + blockIdx.x];
  const Board board = first_board(*opening);
  const int blocks = max(count_of(board.untried), 1);
  const int side = max(count_of(board.free), 1);
  child<<<blocks, dim3(side, side)>>>(opening, work.counters);
  work.log.check_launch();
}

}  // namespace

void launch_plain(const Work& work) {
  for (int first = 0; first < work.opening_count; first += kBatch) {
    parent<<<std::min(kBatch, work.opening_count - first), 1>>>(work, first);
  }
}
