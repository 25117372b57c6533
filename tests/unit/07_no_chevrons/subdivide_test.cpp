// The CPU's subdivision, and the check that judges it and the kernels.

#include "subdivide.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "check.hpp"
#include "per_pixel.hpp"
#include "view.hpp"

namespace {

Canvas canvas_of(Size size, View view, int max_dwell) {
  return make_canvas(size, view, max_dwell, 0, 1);
}

int dwell_at(double re, double im, int max_dwell) {
  return dwells_of(canvas_of({1, 1}, {re, im, 1}, max_dwell), {{0, 0}})[0];
}

std::vector<int> rendered(const Canvas& canvas) {
  std::vector<int> dwells(canvas.my_pixels(), -1);
  render_on_cpu(canvas, dwells);
  return dwells;
}

TEST(Dwell, KnownOrbits) {
  EXPECT_EQ(dwell_at(3, 0, 99), 0);
  EXPECT_EQ(dwell_at(1, 0, 99), 1);    // 1, 2
  EXPECT_EQ(dwell_at(0.5, 0, 99), 4);  // 0.5, 0.75, 1.06, 1.63, 3.15
  EXPECT_EQ(dwell_at(0.5, 0, 3), 3);
  EXPECT_EQ(dwell_at(-1, 0, 99), 99);  // -1, 0, -1, ...
  EXPECT_EQ(dwell_at(0, 1, 99), 99);   // i, -1 + i, -i, -1 + i, ...
}

// Above the neck at -0.75, the dwell times the height tends to pi.
TEST(Dwell, TheNeckGivesPi) {
  EXPECT_NEAR(dwell_at(-0.75, 0.01, 1000), 314, 1);
}

TEST(Subdivide, FillsATileThatIsAllInsideOrAllOutside) {
  for (const auto& [re, dwell] : {std::pair{0.0, 20}, std::pair{9.0, 0}}) {
    const Canvas canvas = canvas_of({256, 256}, {re, 0, 0.1}, 20);
    const std::vector<Patch> patches = subdivide(canvas, canvas.my_tile(0));
    ASSERT_EQ(patches.size(), 1U);
    EXPECT_EQ(patches[0].dwell, dwell);
  }
}

TEST(Subdivide, DoesNotPaintOverASetThatABorderSurrounds) {
  for (const double span : {10.0, 50.0, 200.0, 1e6}) {
    const Canvas canvas = canvas_of({81, 81}, {0, 0, span}, 20);
    const Tally tally = check(canvas, rendered(canvas));
    EXPECT_GT(tally.in_set, 0) << span;
    EXPECT_EQ(tally.missed + tally.wrong, 0) << span;
  }
}

TEST(Subdivide, RandomViewsAreWithinTheTolerance) {
  std::mt19937 random(11);
  std::uniform_real_distribution<double> unit(0, 1);
  for (int trial = 0; trial < 40; ++trial) {
    const Size size{1 + int(random() % 300), 1 + int(random() % 24)};
    const View view{2.5 * unit(random) - 2, unit(random), std::pow(10, 1 - 4 * unit(random))};
    const Canvas canvas = canvas_of(size, view, 1 + int(random() % 60));
    EXPECT_TRUE(acceptable(canvas, check(canvas, rendered(canvas)))) << "trial " << trial;
  }
}

TEST(Check, CountsAThreadBetweenTwoBulbsAsMissed) {
  const Canvas canvas = canvas_of({8, 8}, {-0.750000671, 0.000453087983, 3.91569e-06}, 14365);
  const Tally tally = check(canvas, rendered(canvas));
  EXPECT_EQ(tally.missed, 4);
  EXPECT_TRUE(acceptable(canvas, tally));
}

TEST(Check, RejectsAnySinglePixelThatIsOffOrUnwritten) {
  const Canvas canvas = canvas_of({40, 20}, {-0.5, 0, 0.6}, 20);
  const std::vector<int> good = rendered(canvas);
  ASSERT_TRUE(acceptable(canvas, check(canvas, good)));
  for (const Pixel pixel : {Pixel{0, 0}, Pixel{3, 2}, Pixel{20, 10}, Pixel{39, 19}}) {
    for (const int bad : {kMixed, good[canvas.offset(pixel)] - 1}) {
      std::vector<int> dwells = good;
      dwells[canvas.offset(pixel)] = bad;
      EXPECT_FALSE(acceptable(canvas, check(canvas, dwells))) << pixel.x << ", " << pixel.y;
    }
  }
}

TEST(Check, ToleratesOneThreadOrOnePixelInTenThousand) {
  const Canvas small = canvas_of({300, 200}, {0, 0, 2}, 1);
  EXPECT_TRUE(acceptable(small, {0, 500, 0}));
  EXPECT_FALSE(acceptable(small, {0, 501, 0}));
  EXPECT_EQ(tolerated_misses(canvas_of({16384, 16384}, {0, 0, 2}, 1)), 26843);
}

}  // namespace
