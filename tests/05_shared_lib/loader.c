/* Loads the library named by its argument, counts and unloads it. Twice, as a plug-in host might.
 */

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>

#include "../../samples/05_shared_lib/include/dfs.h"

#define CALL(library, function) ((__typeof__(function)*)dlsym(library, #function))

static int count_with(void* library) {
  int gpus = 0;
  dfs_solver* solver = NULL;
  uint64_t solutions = 0;
  if (CALL(library, dfs_count_gpus)(&gpus) != DFS_OK ||
      CALL(library, dfs_open)(gpus > 0 ? 0 : DFS_CPU, &solver) != DFS_OK ||
      CALL(library, dfs_count_queens)(solver, DFS_TUNED, 12, 0, 1, &solutions) != DFS_OK) {
    fprintf(stderr, "%s\n", CALL(library, dfs_last_error)());
    return 1;
  }
  CALL(library, dfs_close)(solver);
  printf("%" PRIu64 " on the %s\n", solutions, gpus > 0 ? "GPU" : "CPU");
  return 0;
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  for (int time = 0; time < 2; ++time) {
    void* library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    if (!library) {
      fprintf(stderr, "%s\n", dlerror());
      return 1;
    }
    if (count_with(library) != 0 || dlclose(library) != 0) return 1;
  }
  return 0;
}
