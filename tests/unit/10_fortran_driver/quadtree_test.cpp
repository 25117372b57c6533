#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

#include "check.hpp"
#include "points.hpp"
#include "reference.hpp"
#include "svg.hpp"

namespace {

constexpr Distribution kDistributions[] = {Distribution::uniform, Distribution::clustered,
                                           Distribution::identical};

using Shape = std::vector<std::tuple<int, int, int, int>>;  // Column, row, depth and count.

Shape shape_of(const std::vector<Cell>& leaves) {
  Shape shape;
  for (const Cell& leaf : leaves) shape.emplace_back(leaf.column, leaf.row, leaf.depth, leaf.count);
  return shape;
}

Tree whole_tree(const std::vector<Point>& points, int leaf_size) {
  return build_on_cpu(points, {leaf_size, kWholeSquare});
}

// Two points in the lower left quadrant, and one on the corner of the upper right.
Tree small_tree() {
  return whole_tree({{0.5F, 0.5F}, {0.3F, 0.1F}, {0.1F, 0.1F}}, 1);
}

std::string picture(const Tree& tree, const std::vector<Point>& dots = {}) {
  std::ostringstream out;
  write_svg(out, tree.leaves, dots);
  return out.str();
}

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

TEST(Reference, BuildsASmallTree) {
  EXPECT_EQ(shape_of(small_tree().leaves), (Shape{{0, 0, 2, 1}, {1, 0, 2, 1}, {1, 1, 1, 1}}));
}

TEST(Reference, SplitsARegularGridEvenly) {
  std::vector<Point> grid;
  for (int row = 0; row < 64; ++row) {
    for (int column = 0; column < 64; ++column) grid.push_back({column / 64.0F, row / 64.0F});
  }
  EXPECT_EQ(whole_tree(grid, 16).leaves.size(), 256U);
  EXPECT_EQ(whole_tree(grid, 15).leaves.size(), 1024U);
}

TEST(Reference, StopsAtTheDepthLimitInTheFarCorner) {
  const float edge = std::nextafter(1.0F, 0.0F);
  const int last = (1 << kMaxDepth) - 1;
  const Tree tree = whole_tree({{edge, edge}, {edge, edge}}, 1);
  EXPECT_EQ(shape_of(tree.leaves), (Shape{{last, last, kMaxDepth, 2}}));
}

TEST(Reference, PassesTheChecksOnSeededInputs) {
  std::mt19937 random(1);
  for (int seed = 0; seed < 60; ++seed) {
    const int count = 1 + random() % 2000;
    const int leaf_size = 1 + random() % 20;
    const auto points = generate_points(kDistributions[seed % 3], seed, {0, count});
    const Tree tree = whole_tree(points, leaf_size);
    EXPECT_TRUE(leaves_hold_their_points(tree)) << seed;
    EXPECT_TRUE(leaves_form_quadtree(tree.leaves, leaf_size)) << seed;
    EXPECT_EQ(checksum(tree.points), checksum(points)) << seed;
  }
}

TEST(Zones, CutAtAnyLeafGiveTheSameLeaves) {
  const Tree whole = whole_tree(generate_points(Distribution::clustered, 2, {0, 300}), 4);
  for (const Cell& leaf : whole.leaves) {
    const std::int64_t cut = z_index(leaf.column, leaf.row) << 2 * (kMaxDepth - leaf.depth);
    const auto middle = whole.points.begin() + leaf.first;
    Tree lower = build_on_cpu({whole.points.begin(), middle}, {4, {0, cut}});
    const Tree upper = build_on_cpu({middle, whole.points.end()}, {4, {cut, kWholeSquare.end}});
    lower.leaves.insert(lower.leaves.end(), upper.leaves.begin(), upper.leaves.end());
    ASSERT_EQ(shape_of(lower.leaves), shape_of(whole.leaves)) << cut;
  }
}

TEST(Points, AreInTheSquareAndDoNotDependOnTheShare) {
  const auto in_square = [](Point p) { return p.x >= 0 && p.x < 1 && p.y >= 0 && p.y < 1; };
  for (const Distribution distribution : kDistributions) {
    const auto all = generate_points(distribution, 7, {0, 20000});
    EXPECT_TRUE(std::all_of(all.begin(), all.end(), in_square));
    EXPECT_EQ(checksum(all), checksum(generate_points(distribution, 7, {0, 777})) +
                                 checksum(generate_points(distribution, 7, {777, 20000})));
    EXPECT_NE(checksum(all), checksum(generate_points(distribution, 8, {0, 20000})));
  }
}

TEST(Check, NoticesAChangedPoint) {
  EXPECT_NE(checksum({{0.25F, 0.5F}}), checksum({{0.5F, 0.25F}}));
}

TEST(Check, RejectsPointsInTheWrongPlace) {
  const auto passes_after = [](const auto& damage) {
    Tree tree = small_tree();
    damage(tree);
    return leaves_hold_their_points(tree);
  };
  EXPECT_TRUE(passes_after([](Tree&) {}));
  EXPECT_FALSE(passes_after([](Tree& tree) { std::swap(tree.points[0], tree.points[1]); }));
  EXPECT_FALSE(passes_after([](Tree& tree) { tree.points[0].x = 0.25F; }));
  EXPECT_FALSE(passes_after([](Tree& tree) { tree.points[0].y = NAN; }));
  EXPECT_FALSE(passes_after([](Tree& tree) { tree.leaves.pop_back(); }));
  EXPECT_FALSE(passes_after([](Tree& tree) { tree.leaves[1].first = 0; }));
  EXPECT_FALSE(passes_after([](Tree& tree) { tree.leaves[2].count = 2; }));
  EXPECT_FALSE(passes_after([](Tree& tree) { tree.leaves[0] = {-1, -1, -1, -1, -1}; }));
}

TEST(Check, RejectsLeavesThatAreNotTheTree) {
  const Cell left{0, 0, 1, 0, 2};
  const Cell right{1, 0, 1, 0, 2};
  EXPECT_TRUE(leaves_form_quadtree({left, right}, 2));
  EXPECT_FALSE(leaves_form_quadtree({left, right}, 1)) << "not split enough";
  EXPECT_FALSE(leaves_form_quadtree({left, right}, 4)) << "split too far";
  EXPECT_FALSE(leaves_form_quadtree({right, left}, 2)) << "out of order";
  EXPECT_FALSE(leaves_form_quadtree({left, left}, 2)) << "one leaf on two ranks";
  EXPECT_FALSE(leaves_form_quadtree({left, {1, 1, 2, 0, 2}}, 2)) << "one leaf inside another";
  EXPECT_FALSE(leaves_form_quadtree({left, right, {2, 0, 1, 0, 2}}, 2)) << "outside the square";
  EXPECT_FALSE(leaves_form_quadtree({{0, 0, kMaxDepth + 1, 0, 3}}, 2)) << "too deep";
}

TEST(Svg, DrawsLeavesAndPointsWithYUpwards) {
  const std::string svg = picture(small_tree(), {{0.25F, 0.75F}});
  EXPECT_TRUE(has(svg, "M256 1024h256v-256h-256z"));
  EXPECT_TRUE(has(svg, "M512 512h512v-512h-512z"));
  EXPECT_TRUE(has(svg, "cx='256' cy='256'"));
  EXPECT_TRUE(has(svg, "points: 3, leaves: 3, depth: 2<"));
}

TEST(Svg, LeavesOutTheDeepLevelsOfALargeTreeAndSaysSo) {
  const Tree tree = whole_tree(generate_points(Distribution::uniform, 1, {0, 50000}), 1);
  const std::string svg = picture(tree);
  EXPECT_LE(std::count(svg.begin(), svg.end(), 'M'), kMaxDrawnSquares);
  EXPECT_TRUE(has(svg, "points: 50000, leaves: 50000"));
  EXPECT_TRUE(has(svg, "(drawn to depth 7)"));
}

}  // namespace
