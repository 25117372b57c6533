// What a quadtree is, for the kernels, the CPU reference and (through bridge.f90) Fortran.
//
// The tree covers the unit square. A cell with more points than the leaf size is split into four
// quadrants. Taking the quadrants in order, and theirs in turn, puts all cells in "Z order".
#pragma once

#include <cstdint>
#include <vector>

#include "common/host_device.hpp"

// Cells this deep are never split, or identical points would be split for ever.
constexpr int kMaxDepth = 20;
constexpr int kMaxLeafSize = 2048;
constexpr int kMaxPoints = 1 << 30;

// Both coordinates are in [0, 1).
struct alignas(8) Point {
  float x;
  float y;
};

// A square of the 2^depth by 2^depth grid, and where its points are in the tree's array.
struct Cell {
  int column;
  int row;
  int depth;
  int first;
  int count;
};

// The leaves imply the cells above them, so only they are stored. Empty leaves are left out.
struct Tree {
  std::vector<Point> points;  // Leaf by leaf.
  std::vector<Cell> leaves;   // In Z order.
};

// One rank's part of the square: a stretch of the Z order, counted in cells of the deepest level.
struct Zone {
  std::int64_t begin;
  std::int64_t end;
};

constexpr Zone kWholeSquare{0, std::int64_t{1} << (2 * kMaxDepth)};

// The column or row that holds a coordinate. Scaling by a power of two is exact.
HOST_DEVICE constexpr int grid_line(float coordinate, int depth) {
  return static_cast<int>(coordinate * static_cast<float>(1 << depth));
}

// Which quadrant of its cell at `depth` a point is in: 1 for the right half, plus 2 for the upper.
HOST_DEVICE constexpr int quadrant_of(Point point, int depth) {
  return (grid_line(point.x, depth + 1) & 1) + 2 * (grid_line(point.y, depth + 1) & 1);
}

HOST_DEVICE constexpr Cell child_of(const Cell& cell, int quadrant, int first, int count) {
  return {2 * cell.column + (quadrant & 1), 2 * cell.row + (quadrant >> 1), cell.depth + 1, first,
          count};
}

// Moves bit i to bit 2i.
HOST_DEVICE constexpr std::uint64_t spread_bits(std::uint64_t bits) {
  bits = (bits | bits << 16) & 0x0000ffff0000ffff;
  bits = (bits | bits << 8) & 0x00ff00ff00ff00ff;
  bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0f;
  bits = (bits | bits << 2) & 0x3333333333333333;
  return (bits | bits << 1) & 0x5555555555555555;
}

// A cell's place in the Z order of its level.
HOST_DEVICE constexpr std::int64_t z_index(unsigned column, unsigned row) {
  return static_cast<std::int64_t>(spread_bits(column) | spread_bits(row) << 1);
}

// When a rank stops splitting. Zones meet only at the edges of leaves, so a cell that reaches
// outside the zone is no leaf, however few of its points this rank has.
struct LeafRule {
  int leaf_size;
  Zone zone;

  HOST_DEVICE constexpr bool is_leaf(const Cell& cell) const {
    return cell.depth == kMaxDepth || (cell.count <= leaf_size && in_zone(cell));
  }

  HOST_DEVICE constexpr bool in_zone(const Cell& cell) const {
    const int shift = 2 * (kMaxDepth - cell.depth);
    const std::int64_t index = z_index(cell.column, cell.row);
    return (index << shift) >= zone.begin && ((index + 1) << shift) <= zone.end;
  }
};
