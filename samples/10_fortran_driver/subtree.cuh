// Builds the whole subtree of a small cell within one block, where a level costs three barriers
// and no launch. The points stay in registers until they know their final places.
#pragma once

#include "kernels.hpp"

#ifndef SUBTREE_THREADS
#define SUBTREE_THREADS 512
#endif
constexpr int kSubtreeThreads = SUBTREE_THREADS;

// One block for each of work.small_cells, whose points are in `from`. That may be work.points.
__global__ void build_subtrees(Workspace work, const Point* from, LeafRule rule);
