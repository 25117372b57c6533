/* Launches kernels from two libraries, in turn: this sample's, and one made of tests/project. */

#include <stdio.h>

#include "../../samples/08_static_lib/include/cdpsort.h"
#include "../project/include/project.h"

static void sort_three_keys(void) {
  uint32_t keys[] = {3, 1, 2};
  cdpsort* sorter = NULL;
  const char* error = cdpsort_create(&sorter, 3, CDPSORT_TUNED);
  if (!error) error = cdpsort_host(sorter, keys, 3);
  if (error) {
    printf("error=%s\n", error);
  } else {
    printf("keys=%u,%u,%u\n", keys[0], keys[1], keys[2]);
  }
  cdpsort_destroy(sorter);
}

int main(void) {
  sort_three_keys();
  printf("gpu=%d\n", run_kernels());
  sort_three_keys();
  return 0;
}
