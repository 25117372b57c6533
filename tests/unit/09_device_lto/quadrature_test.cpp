#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "gauss_kronrod.hpp"
#include "integrands.cu"  // Plain C++ to a host compiler.
#include "reference.hpp"

namespace {

constexpr Integrand kIntegrands[] = {Integrand::smooth, Integrand::peak, Integrand::singularity,
                                     Integrand::oscillation};

TEST(Rule, IsExactToRoundingOnASmoothInterval) {
  const Sum sum = gauss_kronrod(Integrand::smooth, {1, 0.25, 0.25});
  EXPECT_NEAR(sum.value, 4 * (std::atan(0.5) - std::atan(0.25)), 5e-16);
  EXPECT_LT(sum.error, 1e-14);
}

TEST(Rule, NeverOverlooksThePeakWhereverItLies) {
  for (int i = 0; i < 20000; ++i) {
    const Interval panel{1, kPeakCentre - i / 20000.0 / kPieces, 1.0 / kPieces};
    ASSERT_FALSE((Problem{Integrand::peak, 1e-3, 1}.is_settled(
        panel, gauss_kronrod(Integrand::peak, panel), 0)));
  }
}

TEST(Reference, MeetsEveryToleranceWithAnHonestErrorEstimate) {
  for (const Integrand integrand : kIntegrands) {
    for (int digits = 3; digits <= 12; ++digits) {
      const Problem problem{integrand, std::pow(10.0, -digits), 50};
      const Sum sum = integrate_on_cpu(problem, {0, problem.panels()});
      const double mean = sum.value / problem.count;
      const double error = sum.error / problem.count;
      SCOPED_TRACE(testing::Message() << static_cast<int>(integrand) << " at 1e-" << digits);
      EXPECT_TRUE(meets_tolerance(problem, mean, error));
      EXPECT_LE(std::abs(mean - exact_mean(problem)), error + 1e-14);
    }
  }
}

TEST(Reference, AnySplitOfThePanelsGivesTheSameIntervals) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const Problem problem{kIntegrands[trial % 4], 1e-8, 1 + static_cast<int>(random() % 3)};
    const int parts = 1 + static_cast<int>(random() % 60);
    Sum sum;
    for (int part = 0; part < parts; ++part) {
      sum = sum + integrate_on_cpu(problem, share_of(problem.panels(), part, parts));
    }
    const Sum whole = integrate_on_cpu(problem, {0, problem.panels()});
    EXPECT_EQ(sum.intervals, whole.intervals);
    EXPECT_NEAR(sum.value, whole.value, 1e-14);
  }
}

TEST(Check, RejectsAWrongValueALargeErrorAndNan) {
  const Problem problem{Integrand::singularity, 1e-6, 1};
  EXPECT_TRUE(meets_tolerance(problem, 2 + 1e-6, 1e-6));
  EXPECT_FALSE(meets_tolerance(problem, 2 + 3e-6, 0));
  EXPECT_FALSE(meets_tolerance(problem, 2, 3e-6));
  EXPECT_FALSE(meets_tolerance(problem, NAN, 0));
  EXPECT_FALSE(meets_tolerance(problem, 2, NAN));
}

}  // namespace
