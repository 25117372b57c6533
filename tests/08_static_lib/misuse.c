/* Calls the library wrongly, and prints what it answers. */

#include <stdio.h>

#include "../../samples/08_static_lib/include/cdpsort.h"

static void show(const char* call, const char* error) {
  printf("%s: %s\n", call, error ? error : "ok");
}

int main(void) {
  uint32_t keys[5] = {0};
  cdpsort* sorter = NULL;
  show("nowhere", cdpsort_create(NULL, 4, CDPSORT_TUNED));
  show("huge", cdpsort_create(&sorter, (size_t)CDPSORT_MAX_KEYS + 1, CDPSORT_TUNED));
  show("algorithm", cdpsort_create(&sorter, 4, 3));
  show("no_sorter", cdpsort_host(sorter, keys, 4));
  cdpsort_destroy(sorter);

  show("create", cdpsort_create(&sorter, 4, CDPSORT_TUNED));
  if (!sorter) return 0;
  show("too_many", cdpsort_host(sorter, keys, 5));
  show("no_keys", cdpsort_host(sorter, NULL, 4));
  show("overlap", cdpsort_device(sorter, keys, keys + 1, 2));
  show("empty", cdpsort_device(sorter, NULL, NULL, 0));
  show("afterwards", cdpsort_host(sorter, keys, 4));
  cdpsort_destroy(sorter);
  return 0;
}
