// Puts vertices into the frontier from outside: the source, and what other ranks have found.

#include <algorithm>

#include "kernels.cuh"
#include "queue.cuh"

namespace {

__global__ void start(Search search, Vertex source, Word* seen, Word* spare) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned threads = gridDim.x * blockDim.x;
  for (Vertex row = thread; row < search.owned; row += threads) {
    search.levels[row] = search.first_owned + row == source ? 0 : kUnreached;
  }
  for (unsigned word = thread; word < divide_up(search.vertices, kWordBits); word += threads) {
    seen[word] = word == source / kWordBits ? bit_of(source) : 0;
    spare[word] = 0;
  }
  if (thread != 0) return;

  search.queue[0] = {source, 0};
  *search.queued = tally_of(search, source);
  *search.blocks_done = 0;
  *search.frontier = {0, *search.queued, 0, seen, spare};
}

__global__ void admit(Search search, const Vertex* vertices, Vertex count) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const bool active = thread < count;
  const Tally place = reserve(search, active ? tally_of(search, vertices[thread]) : 0);
  if (!active) return;
  claim(search.frontier->seen, vertices[thread]);
  enqueue(search, place, vertices[thread]);
}

__global__ void extend_frontier(Search search) {
  search.frontier->end = *search.queued;
}

}  // namespace

void start_search(const Search& search, Vertex source, Word* seen, Word* spare) {
  constexpr unsigned kMaxBlocks = 1024;
  const unsigned blocks = std::min(divide_up(search.vertices, kBlockThreads), kMaxBlocks);
  start<<<blocks, kBlockThreads>>>(search, source, seen, spare);
  CUDA_CHECK(cudaGetLastError());
}

void admit_to_frontier(const Search& search, const Vertex* vertices, Vertex count) {
  admit<<<divide_up(count, kBlockThreads), kBlockThreads>>>(search, vertices, count);
  extend_frontier<<<1, 1>>>(search);
  CUDA_CHECK(cudaGetLastError());
}
