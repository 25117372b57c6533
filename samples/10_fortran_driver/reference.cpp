#include "reference.hpp"

#include <algorithm>
#include <utility>

namespace {

void build_below(const Cell& cell, const LeafRule& rule, Tree& tree) {
  if (cell.count == 0) return;
  if (rule.is_leaf(cell)) {
    tree.leaves.push_back(cell);
    return;
  }

  const auto start = tree.points.begin();
  const auto end = start + cell.first + cell.count;
  int first = cell.first;
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    const auto inside = [&](Point point) { return quadrant_of(point, cell.depth) == quadrant; };
    const int count = std::partition(start + first, end, inside) - (start + first);
    build_below(child_of(cell, quadrant, first, count), rule, tree);
    first += count;
  }
}

}  // namespace

Tree build_on_cpu(std::vector<Point> points, const LeafRule& rule) {
  const Cell root{0, 0, 0, 0, static_cast<int>(points.size())};
  Tree tree{std::move(points), {}};
  build_below(root, rule, tree);
  return tree;
}
