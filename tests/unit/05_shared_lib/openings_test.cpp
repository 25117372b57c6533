#include "lib/openings.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <random>

#include "lib/cpu.hpp"
#include "lib/plan.hpp"

namespace {

// By the definition: the permutations in which no two queens share a diagonal.
std::uint64_t count_permutations(int n) {
  std::vector<int> columns(n);
  std::iota(columns.begin(), columns.end(), 0);
  const auto peaceful = [&] {
    for (int row = 0; row < n; ++row) {
      for (int above = 0; above < row; ++above) {
        if (std::abs(columns[row] - columns[above]) == row - above) return false;
      }
    }
    return true;
  };
  std::uint64_t found = 0;
  do {
    found += peaceful() ? 1 : 0;
  } while (std::next_permutation(columns.begin(), columns.end()));
  return found;
}

std::uint64_t queens_placed(Board board, const Opening& opening) {
  std::uint64_t placed = 0;
  while (board.untried != 0) {
    const Columns queen = take_lowest(board.untried);
    placed += 1 + queens_placed(with_queen(board, queen, opening.rows), opening);
  }
  return placed;
}

std::uint64_t work_of(const std::vector<Opening>& hand) {
  std::uint64_t placed = 0;
  for (const Opening& opening : hand) placed += queens_placed(first_board(opening), opening);
  return placed;
}

TEST(Openings, GiveTheCountsOfTheDefinition) {
  for (int n = 1; n <= 8; ++n) {
    EXPECT_EQ(count_on_cpu(deal_openings(n, 0, 1)), count_permutations(n)) << n;
  }
}

TEST(Openings, GiveThePublishedCounts) {
  const std::uint64_t from_nine[] = {352, 724, 2680, 14200, 73712};
  for (int n = 9; n <= 13; ++n) EXPECT_EQ(count_on_cpu(deal_openings(n, 0, 1)), from_nine[n - 9]);
}

TEST(Openings, AnyNumberOfPartsAddsUpToTheWhole) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const int n = 1 + random() % 7;
    const int parts = 1 + random() % 40;
    std::uint64_t sum = 0;
    for (int part = 0; part < parts; ++part) sum += count_on_cpu(deal_openings(n, part, parts));
    EXPECT_EQ(sum, count_on_cpu(deal_openings(n, 0, 1))) << n << " in " << parts << " parts";
  }
}

TEST(Openings, NoPartHasATenthMoreThanItsShare) {
  constexpr int kN = 13;
  const double whole = work_of(deal_openings(kN, 0, 1));
  for (const int parts : {2, 3, 4, 8}) {
    for (int part = 0; part < parts; ++part) {
      EXPECT_LT(work_of(deal_openings(kN, part, parts)), 1.1 * whole / parts) << part;
    }
  }
}

// The search sizes its shared memory by this bound.
TEST(Openings, LackNoMoreQueensThanThePlanAllows) {
  for (const int n : {1, 2, 3, 4, 5, 6, 7, 12, 19}) {
    Work work{};
    work.n = n;
    for (const Opening& opening : deal_openings(n, 0, 1)) {
      ASSERT_LE(count_of(opening.free), first_plan(work).most_missing) << n;
    }
  }
}

}  // namespace
