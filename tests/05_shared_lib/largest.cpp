// The largest board takes a GPU hours. With half of its squares forbidden, a few of its openings
// take a CPU a moment, and still use every column, every row and the deepest stack.

#include <cinttypes>
#include <cstdio>
#include <random>

#include "samples/05_shared_lib/lib/cpu.hpp"
#include "samples/05_shared_lib/lib/gpu.hpp"
#include "samples/05_shared_lib/lib/openings.hpp"

int main() {
  std::mt19937 random(1);
  std::vector<Opening> openings = deal_openings(DFS_MAX_N, 0, 2000);
  for (Opening& opening : openings) {
    for (Row& row : opening.rows) row = Row(row.safe() & random(), row.gap());
  }
  const std::uint64_t expected = count_on_cpu(openings);
  std::printf("CPU: %" PRIu64 "\n", expected);

  Gpu gpu(0);
  bool agree = expected > 0;
  for (const dfs_variant variant : {DFS_TUNED, DFS_PLAIN, DFS_FLAT}) {
    const std::uint64_t found = gpu.count(variant, DFS_MAX_N, openings);
    std::printf("variant %d: %" PRIu64 "\n", variant, found);
    agree = agree && found == expected;
  }
  return agree ? 0 : 1;
}
