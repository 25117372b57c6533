#include "gpu_builder.hpp"

#include <algorithm>
#include <cstddef>

#include "common/device_array.hpp"
#include "kernels.hpp"

struct GpuBuilder::Memory {
  explicit Memory(int capacity)
      : input(capacity),
        points(capacity),
        leaves(capacity),
        spare_points(capacity),
        small_cells(max_small_cells(capacity)),
        large_cells(2 * max_large_cells(capacity)),
        tiles(2 * max_tiles(capacity)),
        bin_counts(max_large_cells(capacity) * kBins),
        bin_cursors(bin_counts.size()) {
    bin_counts.fill_bytes(0);
  }

  Workspace workspace() const {
    return {input.data(),
            points.data(),
            leaves.data(),
            leaf_count.data(),
            spare_points.data(),
            backlogs.data(),
            small_cells.data(),
            {large_cells.data(), large_cells.data() + large_cells.size() / 2},
            {tiles.data(), tiles.data() + tiles.size() / 2},
            bin_counts.data(),
            bin_cursors.data()};
  }

  DeviceArray<Point> input;
  DeviceArray<Point> points;
  DeviceArray<Cell> leaves;
  DeviceArray<int> leaf_count{1};
  DeviceArray<Point> spare_points;
  DeviceArray<Backlog> backlogs{kPasses + 1};
  DeviceArray<Cell> small_cells;
  DeviceArray<Cell> large_cells;
  DeviceArray<Tile> tiles;
  DeviceArray<int> bin_counts;
  DeviceArray<int> bin_cursors;
  LaunchMonitor monitor;
};

GpuBuilder::GpuBuilder() = default;
GpuBuilder::~GpuBuilder() = default;

void GpuBuilder::put_points(const Point* points, int count) {
  if (!memory_ || memory_->input.size() < static_cast<std::size_t>(count)) {
    memory_.reset();  // First, so that the old and the new need not fit together.
    memory_ = std::make_unique<Memory>(count);
  }
  points_ = count;
  CUDA_CHECK(cudaMemcpy(memory_->input.data(), points, count * sizeof(Point), cudaMemcpyDefault));
}

void GpuBuilder::get_points(Point* points) const {
  CUDA_CHECK(cudaMemcpy(points, memory_->input.data(), points_ * sizeof(Point), cudaMemcpyDefault));
}

void GpuBuilder::poison() {
  memory_->points.fill_bytes(0xff);
  memory_->spare_points.fill_bytes(0xff);
  memory_->leaves.fill_bytes(0xff);
}

void GpuBuilder::build(const LeafRule& rule) {
  launch_build(memory_->workspace(), points_, rule, memory_->monitor.log());
  memory_->monitor.wait();
}

Tree GpuBuilder::download_tree() const {
  const int leaves = memory_->leaf_count.download().front();
  Tree tree{memory_->points.download(points_), memory_->leaves.download(leaves)};
  std::sort(tree.leaves.begin(), tree.leaves.end(),
            [](const Cell& a, const Cell& b) { return a.first < b.first; });
  return tree;
}
