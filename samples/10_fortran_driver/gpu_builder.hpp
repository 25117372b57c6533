// Owns the GPU's memory: the input, the kernels' workspace and the tree.
#pragma once

#include <memory>
#include <vector>

#include "quadtree.hpp"

class GpuBuilder {
 public:
  static constexpr double kBytesPerPoint = 49;

  GpuBuilder();
  ~GpuBuilder();

  // Replaces the input, and makes more room if it has to.
  void put_points(const Point* points, int count);
  void get_points(Point* points) const;

  // Fills the result with values that no check accepts.
  void poison();
  void build(const LeafRule& rule);
  Tree download_tree() const;

 private:
  struct Memory;

  std::unique_ptr<Memory> memory_;
  int points_ = 0;
};
