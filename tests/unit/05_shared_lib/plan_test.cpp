#include "lib/plan.hpp"

#include <gtest/gtest.h>

#include <random>

namespace {

Plan plan_for(int n, int openings) {
  Work work{};
  work.n = n;
  work.opening_count = openings;
  return first_plan(work);
}

TEST(Plan, NeverOverflowsTheQueueOrNestsTooDeep) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 10000; ++trial) {
    Plan plan = plan_for(1 + random() % DFS_MAX_N, 1 + random() % 20000);
    while (plan.batch() > 0) {
      const int children = trial % 2 == 0 ? plan.most_missing : random() % (plan.most_missing + 1);
      const int tail = plan.tail + plan.batch() * children;
      plan = plan.after_split();
      plan.tail = tail;
      ASSERT_LE(plan.head, plan.tail);
      ASSERT_LE(plan.tail, kQueueSize);
      ASSERT_LE(plan.round, kMaxRounds);
    }
  }
}

TEST(Plan, KeepsItsBoundWhileAnyTaskIsLeftUnsplit) {
  const Plan crowded{0, 1'000'000, 14, 3};
  ASSERT_LT(crowded.batch(), crowded.waiting());
  EXPECT_EQ(crowded.after_split().most_missing, 14);

  const Plan roomy{0, 1000, 14, 3};
  ASSERT_EQ(roomy.batch(), roomy.waiting());
  EXPECT_EQ(roomy.after_split().most_missing, 13);
}

TEST(Plan, SearchesSmallBoardsAtOnce) {
  EXPECT_EQ(plan_for(8, 30).batch(), 0);
}

}  // namespace
