#include "splitters.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <tuple>

#include "cpu.hpp"

namespace {

using Ranks = std::vector<Keys>;

Keys sorted(Keys keys) {
  std::sort(keys.begin(), keys.end());
  return keys;
}

Keys slice(const Keys& keys, Range range) {
  return {keys.begin() + range.begin, keys.begin() + range.end};
}

CountRanges counter_of(const Keys& keys) {
  return [all = CpuKeys(keys, false)](const Keys& limits) {
    EXPECT_LE(limits.size(), CDPSORT_MAX_LIMITS);
    EXPECT_TRUE(std::is_sorted(limits.begin(), limits.end()));
    return all.count(limits);
  };
}

// What main.cpp does, with all the ranks in one process.
Ranks exchange_among(int ranks, const Keys& keys) {
  const auto total = static_cast<std::int64_t>(keys.size());
  const Counts ends = share_ends(total, ranks);
  const Keys limits = limits_around_splitters(ends, counter_of(keys));
  const Counts on_all_ranks = counter_of(keys)(limits);

  Ranks received(ranks);
  for (int from = 0; from < ranks; ++from) {
    const Range share = share_of(total, from, ranks);
    CpuKeys sender(slice(keys, share), true);
    const Counts up_to_me = counter_of(slice(keys, {0, share.end}))(limits);
    const std::vector<int> counts =
        send_counts(ends, {sender.partition_into_output(limits), up_to_me, on_all_ranks});
    auto next = sender.output.begin();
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

TEST(Splitters, GetRangesOfTheirOwn) {
  const Keys limits = limits_around_splitters({1, 2, 4, 5, 6},
                                              counter_of({90000, 5000, 0, UINT32_MAX, 5000, 5000}));
  EXPECT_EQ(limits, (Keys{5000, 5001, 5002, 90000, 90001, 90002, UINT32_MAX}));
}

// Whatever the parts into which the values are cut, some of these splitters are the last of theirs.
TEST(Splitters, GetARangeAtTheEndOfAPart) {
  for (Key splitter = 0; splitter < 600; ++splitter) {
    const Keys limits = limits_around_splitters({1, 2}, counter_of({splitter, splitter}));
    const Keys needed{splitter, splitter + 1};
    ASSERT_TRUE(std::includes(limits.begin(), limits.end(), needed.begin(), needed.end()));
  }
}

TEST(Splitters, TakeFewRoundsAndNeverTooManyLimits) {
  const Keys keys = generate_keys({kMaxRanks}, {0, kMaxRanks});
  const CountRanges count = counter_of(keys);
  for (const auto& [ranks, expected, limits_each] : {std::tuple{2, 2, 149},
                                                     {4, 2, 1327},
                                                     {5, 3, 3},
                                                     {22, 3, 255},
                                                     {23, 4, 3},
                                                     {64, 4, 84},
                                                     {kMaxRanks, 32, 2}}) {
    int rounds = 0;
    const Keys limits =
        limits_around_splitters(share_ends(kMaxRanks, ranks), [&](const Keys& trials) {
          ++rounds;
          return count(trials);
        });
    EXPECT_EQ(rounds, expected) << ranks;
    EXPECT_EQ(limits.size(), limits_each * (ranks - 1)) << ranks;
    EXPECT_LE(limits.size(), CDPSORT_MAX_LIMITS);
  }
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
  for (int round = 0; round < 100; ++round) {
    SCOPED_TRACE(round);
    const Key centre = random();
    const Key varying = UINT32_MAX >> random() % 32;
    Keys keys(1 + random() % 60);
    for (Key& key : keys) key = centre ^ (random() & varying);
    expect_exact_shares(1 + static_cast<int>(random() % 12), keys);
  }
}

}  // namespace
