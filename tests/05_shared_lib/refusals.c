/* Calls the library wrongly in every way. Prints each refusal, and fails if one was not made. */

#include <stdio.h>

#include "../../samples/05_shared_lib/include/dfs.h"

static int accepted = 0;

static void expect_refusal(dfs_status status) {
  puts(status == DFS_BAD_ARGUMENT ? dfs_last_error() : "not refused");
  accepted += status != DFS_BAD_ARGUMENT;
}

int main(void) {
  enum { UNTOUCHED = 7 };
  dfs_solver* solver = NULL;
  uint64_t solutions = UNTOUCHED;
  if (dfs_open(DFS_CPU, &solver) != DFS_OK) return 1;

  expect_refusal(dfs_count_queens(solver, DFS_TUNED, 0, 0, 1, &solutions));
  expect_refusal(dfs_count_queens(solver, DFS_TUNED, DFS_MAX_N + 1, 0, 1, &solutions));
  expect_refusal(dfs_count_queens(solver, DFS_TUNED, 8, -1, 1, &solutions));
  expect_refusal(dfs_count_queens(solver, DFS_TUNED, 8, 3, 3, &solutions));
  expect_refusal(dfs_count_queens(solver, DFS_TUNED, 8, 0, 0, &solutions));
  expect_refusal(dfs_count_queens(solver, DFS_FLAT + 1, 8, 0, 1, &solutions));
  expect_refusal(dfs_count_queens(NULL, DFS_TUNED, 8, 0, 1, &solutions));
  expect_refusal(dfs_count_queens(solver, DFS_TUNED, 8, 0, 1, NULL));
  expect_refusal(dfs_count_gpus(NULL));
  expect_refusal(dfs_open(DFS_CPU, NULL));
  expect_refusal(dfs_open(-2, &solver));
  expect_refusal(dfs_device_name(solver, NULL));
  expect_refusal(dfs_device_bytes(NULL, &solutions));

  dfs_close(solver);
  dfs_close(NULL);
  return accepted > 0 || solutions != UNTOUCHED;
}
