/* The command line. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <stdbool.h>

#include "dfs.h"

enum Device { DEVICE_AUTO, DEVICE_GPU, DEVICE_CPU };
enum { MAX_GPU_MAP = 1024, MAX_REPEAT = 1000 };

struct Options {
  int n;
  dfs_variant variant;
  enum Device device;
  int gpu_map[MAX_GPU_MAP];
  int gpu_map_size;
  int repeat;
  bool json;
  bool help;
};

/* Returns NULL, or what is wrong with the arguments. */
const char* parse_options(int argc, char** argv, struct Options* options);

void print_help(void);

#endif
