#include "check.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "common/random.hpp"

namespace {

bool is_plausible(const Cell& leaf) {
  return leaf.depth >= 0 && leaf.depth <= kMaxDepth && leaf.count > 0;
}

// False for NaN.
bool contains(const Cell& cell, Point point) {
  const double side = 1.0 / (1 << cell.depth);
  const double left = cell.column * side;
  const double bottom = cell.row * side;
  return point.x >= left && point.x < left + side && point.y >= bottom && point.y < bottom + side;
}

// Walks down from the root in Z order, and expects to meet the leaves one after another.
class Walk {
 public:
  Walk(const std::vector<Cell>& leaves, int leaf_size) : leaves_(leaves), leaf_size_(leaf_size) {}

  bool succeeds() {
    visit(0, 0, 0);
    return splits_are_right_ && next_ == leaves_.size();
  }

 private:
  // Returns the number of points in the square.
  std::int64_t visit(int column, int row, int depth) {
    if (next_ == leaves_.size()) return 0;
    const Cell& leaf = leaves_[next_];
    const int below = leaf.depth - depth;
    if (below < 0 || leaf.column >> below != column || leaf.row >> below != row) return 0;

    if (below == 0) {
      if (leaf.count > leaf_size_ && depth < kMaxDepth) splits_are_right_ = false;
      ++next_;
      return leaf.count;
    }
    std::int64_t points = 0;
    for (const int up : {0, 1}) {
      for (const int right : {0, 1}) points += visit(2 * column + right, 2 * row + up, depth + 1);
    }
    if (points <= leaf_size_) splits_are_right_ = false;
    return points;
  }

  const std::vector<Cell>& leaves_;
  int leaf_size_;
  std::size_t next_ = 0;
  bool splits_are_right_ = true;
};

}  // namespace

std::int64_t checksum(const std::vector<Point>& points) {
  std::int64_t sum = 0;
  for (const Point& point : points) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &point, sizeof bits);
    sum += static_cast<std::int64_t>(scramble(bits) >> 32);
  }
  return sum;
}

bool leaves_hold_their_points(const Tree& tree) {
  auto next = tree.points.begin();
  for (const Cell& leaf : tree.leaves) {
    if (!is_plausible(leaf) || leaf.first != next - tree.points.begin()) return false;
    if (leaf.count > tree.points.end() - next) return false;
    const auto inside = [&](Point point) { return contains(leaf, point); };
    if (!std::all_of(next, next + leaf.count, inside)) return false;
    next += leaf.count;
  }
  return next == tree.points.end();
}

bool leaves_form_quadtree(const std::vector<Cell>& leaves, int leaf_size) {
  return std::all_of(leaves.begin(), leaves.end(), is_plausible) &&
         Walk(leaves, leaf_size).succeeds();
}
