// Builds the whole subtree of a small cell within one block, where a level costs three barriers
// and no launch. The points stay in registers until they know their final places.
#pragma once

#include "kernels.hpp"

constexpr int kSubtreeThreads = 1024;

// One block for each of work.small_cells, whose points are in `from`. That may be work.points.
__global__ void build_subtrees(Workspace work, const Point* from, LeafRule rule);
