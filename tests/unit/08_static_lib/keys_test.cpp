// The generated keys, and the check of the sorted ones.

#include "keys.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "verify.hpp"

namespace {

Keys all_keys(Distribution distribution, std::int64_t total) {
  return generate_keys({total, distribution, 1}, {0, total});
}

Summary summary_of(const std::vector<Keys>& ranks) {
  std::vector<Summary> summaries;
  std::int64_t position = 0;
  for (const Keys& keys : ranks) {
    summaries.push_back(summarize(keys, position));
    position += summaries.back().count;
  }
  return combine(summaries);
}

TEST(Keys, RampsSpanAllTheBits) {
  EXPECT_EQ(all_keys(Distribution::sorted, 4), (Keys{0, 1U << 30, 2U << 30, 3U << 30}));
  EXPECT_EQ(all_keys(Distribution::reversed, 4), (Keys{3U << 30, 2U << 30, 1U << 30, 0}));
}

TEST(Keys, EqualOnesAreEqual) {
  const Keys keys = all_keys(Distribution::equal, 100);
  EXPECT_EQ(keys, Keys(100, keys[0]));
}

TEST(Keys, ZipfKeyKComesOnceInK) {
  constexpr int kTotal = 400000;
  const double harmonic_sum = 32 * std::log(2.0) + 0.5772;
  const Keys keys = all_keys(Distribution::zipf, kTotal);
  for (const Key key : {1, 2, 3, 7, 8}) {
    const double expected = kTotal / harmonic_sum / key;
    EXPECT_NEAR(std::count(keys.begin(), keys.end(), key), expected, 4 * std::sqrt(expected));
  }
}

TEST(Verify, AcceptsASortedCopyHoweverItIsSplit) {
  const Summary input = summary_of({{9, 2}, {2, 0}});
  const Summary whole = summary_of({{0, 2, 2, 9}});
  const Summary split = summary_of({{}, {0, 2}, {}, {2, 9}, {}});
  EXPECT_TRUE(is_sorted_copy(whole, input));
  EXPECT_TRUE(is_sorted_copy(split, input));
  EXPECT_EQ(whole.checksum, split.checksum);
}

TEST(Verify, RejectsAnythingElse) {
  const Summary input = summary_of({{1, 2, 3, 4}});
  const std::vector<std::vector<Keys>> wrong{
      {{1, 3, 2, 4}},        // Out of order within a rank,
      {{1, 3}, {2, 4}},      // between ranks,
      {{1, 3}, {}, {2, 4}},  // and across an empty one.
      {{1, 2, 3}},           // A key lost,
      {{1, 2, 3, 3}},        // overwritten,
      {{1, 1, 4, 4}},        // and changed with the sum kept.
  };
  for (const auto& result : wrong) {
    EXPECT_FALSE(is_sorted_copy(summary_of(result), input)) << testing::PrintToString(result);
  }
}

TEST(Verify, ChecksumDependsOnTheOrder) {
  EXPECT_NE(summary_of({{1, 2}}).checksum, summary_of({{2, 1}}).checksum);
}

}  // namespace
