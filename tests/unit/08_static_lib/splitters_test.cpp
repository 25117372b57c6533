#include "splitters.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace {

using Ranks = std::vector<Keys>;

Keys sorted(Keys keys) {
  std::sort(keys.begin(), keys.end());
  return keys;
}

Keys slice(const Keys& keys, Range range) {
  return {keys.begin() + range.begin, keys.begin() + range.end};
}

// What exchange_keys does, with all the ranks in one process.
Ranks exchange_among(int ranks, const Keys& keys) {
  const auto total = static_cast<std::int64_t>(keys.size());
  const Keys all = sorted(keys);
  Counts positions;
  for (int rank = 1; rank < ranks; ++rank) positions.push_back(share_of(total, rank, ranks).begin);
  const Keys splitters =
      find_splitters(positions, [&](const Keys& limits) { return count_below(all, limits); });

  Ranks received(ranks);
  for (int from = 0; from < ranks; ++from) {
    const Range share = share_of(total, from, ranks);
    const Keys mine = sorted(slice(keys, share));
    const Keys on_lower_ranks = sorted(slice(keys, {0, share.begin}));
    const std::vector<int> counts =
        send_counts(mine, {positions, splitters, count_below(all, splitters),
                           count_equal(on_lower_ranks, splitters)});
    auto next = mine.begin();
    for (int to = 0; to < ranks; ++to) {
      received[to].insert(received[to].end(), next, next + counts.at(to));
      next += counts[to];
    }
  }
  return received;
}

void expect_exact_shares(int ranks, const Keys& keys) {
  const Ranks received = exchange_among(ranks, keys);
  const Keys all = sorted(keys);
  for (int rank = 0; rank < ranks; ++rank) {
    ASSERT_EQ(sorted(received[rank]), slice(all, share_of(all.size(), rank, ranks)))
        << "rank " << rank << " of " << ranks;
  }
}

TEST(Splitters, AreTheKeysAtThePositions) {
  const Keys keys{0, 5, 5, 5, 9, UINT32_MAX};
  const auto below = [&](const Keys& limits) { return count_below(keys, limits); };
  EXPECT_EQ(find_splitters({0, 1, 2, 3, 4, 5}, below), keys);
}

TEST(Exchange, DealsOutEqualKeysEvenly) {
  for (const Key key : {0U, 7U, UINT32_MAX}) expect_exact_shares(7, Keys(100, key));
}

TEST(Exchange, TakesFewerKeysThanRanks) {
  expect_exact_shares(5, {UINT32_MAX, 0});
  expect_exact_shares(3, {4});
}

TEST(Exchange, GivesExactSharesOfRandomKeys) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    SCOPED_TRACE(round);
    const Key centre = random();
    const Key varying = UINT32_MAX >> random() % 32;
    Keys keys(1 + random() % 60);
    for (Key& key : keys) key = centre ^ (random() & varying);
    expect_exact_shares(1 + static_cast<int>(random() % 12), keys);
  }
}

}  // namespace
