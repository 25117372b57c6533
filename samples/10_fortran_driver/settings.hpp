// The program's own options, and the memory that they call for.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "common/memory.hpp"
#include "common/options.hpp"
#include "gpu_builder.hpp"
#include "points.hpp"

struct Settings {
  int points = 1 << 20;
  int leaf_size = 16;
  Distribution distribution = Distribution::uniform;
  std::uint64_t seed = 1;
  std::string output;
};

inline Options options_for(Settings& settings) {
  Options options("quadtree", "Builds one quadtree, at most " + std::to_string(kMaxDepth) +
                                  " levels deep, over the points of all ranks.");
  options.number("points", settings.points, 1, kMaxPoints, "in all");
  options.number("leaf-size", settings.leaf_size, 1, kMaxLeafSize, "cells with more points split");
  options.choice("distribution", settings.distribution, "uniform|clustered|identical",
                 "of the points");
  options.number("seed", settings.seed, 0, UINT64_MAX, "of the generated points");
  options.file("output", settings.output, "draw the tree here, as SVG");
  return options;
}

// Collective. A zone holds up to an eighth more than an even share, but identical points are one
// leaf, and so go to one rank. The host keeps several copies of the points and of the leaves.
inline void require_memory_for(Job& job, const Settings& settings) {
  const double share = 1.125 * settings.points / job.ranks();
  const bool spread = job.ranks() > 1 && settings.distribution != Distribution::identical;
  const double points = spread ? share : settings.points;
  const double leaves = points * std::min(1.0, 4.0 / settings.leaf_size);
  require_memory(job, "--points " + std::to_string(settings.points),
                 6 * points * sizeof(Point) + 4 * leaves * sizeof(Cell),
                 points * GpuBuilder::kBytesPerPoint);
}
