/* Launches the neighbour's kernels and libdfs's in one process, and says how each went. */

#include <inttypes.h>
#include <stdio.h>

#include "../../samples/05_shared_lib/include/dfs.h"

const char* neighbour_launch(void);

int main(void) {
  printf("neighbour: %s\n", neighbour_launch());
  fflush(stdout);

  dfs_solver* solver = NULL;
  uint64_t solutions = 0;
  dfs_status status = dfs_open(0, &solver);
  if (status == DFS_OK) status = dfs_count_queens(solver, DFS_TUNED, 12, 0, 1, &solutions);
  if (status == DFS_OK) {
    printf("libdfs: %" PRIu64 "\n", solutions);
  } else {
    printf("libdfs: %s\n", dfs_last_error());
  }
  dfs_close(solver);
  return 0;
}
