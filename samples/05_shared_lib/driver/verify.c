#include "verify.h"

#include <stdlib.h>

#include "dfs.h"

enum { LARGEST_SEARCHED = 10 };

/* From n = 1: sequence A000170 of the On-Line Encyclopedia of Integer Sequences. */
static const uint64_t PUBLISHED[] = {1,
                                     0,
                                     0,
                                     2,
                                     10,
                                     4,
                                     40,
                                     92,
                                     352,
                                     724,
                                     2680,
                                     14200,
                                     73712,
                                     365596,
                                     2279184,
                                     14772512,
                                     95815104,
                                     666090624,
                                     4968057848,
                                     39029188884,
                                     314666222712,
                                     2691008701644,
                                     24233937684440,
                                     227514171973736};
_Static_assert(sizeof PUBLISHED / sizeof *PUBLISHED == DFS_MAX_N, "a count for every n");

static bool is_safe(const int* columns, int row) {
  for (int above = 0; above < row; ++above) {
    const int apart = abs(columns[row] - columns[above]);
    if (apart == 0 || apart == row - above) return false;
  }
  return true;
}

/* The textbook search: no bit sets, and no symmetry. */
static uint64_t search(int n, int* columns, int row) {
  if (row == n) return 1;
  uint64_t found = 0;
  for (columns[row] = 0; columns[row] < n; ++columns[row]) {
    if (is_safe(columns, row)) found += search(n, columns, row + 1);
  }
  return found;
}

bool is_right_count(int n, uint64_t solutions) {
  int columns[LARGEST_SEARCHED];
  if (n <= LARGEST_SEARCHED && solutions != search(n, columns, 0)) return false;
  return solutions == PUBLISHED[n - 1];
}
