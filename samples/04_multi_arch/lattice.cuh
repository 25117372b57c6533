// What the parent kernel sees of the child.
#pragma once

#include "common/launch_log.hpp"
#include "option.hpp"

struct LatticeBatch {
  const Option* options;
  const int* queue;  // The indices of the American options.
  int count;         // How many the queue holds.
  int steps;
  double* prices;  // Indexed like `options`.
};

// Launches one child grid that prices the whole batch.
__device__ void launch_lattices(const LatticeBatch& batch, LaunchLog log);
