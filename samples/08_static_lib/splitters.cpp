#include "splitters.hpp"

#include <algorithm>
#include <numeric>

#include "common/host_device.hpp"

namespace {

constexpr std::int64_t kKeyValues = std::int64_t{1} << 32;

// Values `step` apart, through the `width` values from each low on. They ascend.
Keys steps_from(const Keys& lows, std::int64_t width, std::int64_t step) {
  Keys values;
  for (const Key low : lows) {
    for (std::int64_t value = low; value < std::min(low + width, kKeyValues); value += step) {
      if (values.empty() || value > values.back()) values.push_back(value);
    }
  }
  return values;
}

}  // namespace

Counts share_ends(std::int64_t total, int ranks) {
  Counts ends(ranks);
  for (int rank = 0; rank < ranks; ++rank) ends[rank] = share_of(total, rank, ranks).end;
  return ends;
}

// A splitter is among the `width` values from its low on. Each round cuts those many ways and keeps
// one part, until they are so few that each can have a range.
Keys limits_around_splitters(const Counts& ends, const CountRanges& count_on_all_ranks) {
  Keys lows(ends.size() - 1, 0);
  if (lows.empty()) return {};
  const std::int64_t ways = CDPSORT_MAX_LIMITS / lows.size();
  std::int64_t width = kKeyValues;
  while (width >= ways) {
    const std::int64_t step = divide_up(width, ways);
    const Keys trials = steps_from(lows, width, step);
    Counts below = count_on_all_ranks(trials);
    below.pop_back();
    std::partial_sum(below.begin(), below.end(), below.begin());
    for (std::size_t i = 0; i < lows.size(); ++i) {
      const auto too_high = std::upper_bound(below.begin(), below.end(), ends[i]);
      lows[i] = trials.at(too_high - below.begin() - 1);
    }
    width = step;
  }
  return steps_from(lows, width + 1, 1);
}

// Think of all ranks' keys laid out range by range, and within a range rank by rank.
std::vector<int> send_counts(const Counts& ends, const RangeSizes& sizes) {
  std::vector<int> counts(ends.size());
  std::size_t to = 0;
  std::int64_t range_begin = 0;
  for (std::size_t range = 0; range < sizes.mine.size(); ++range) {
    const std::int64_t my_end = range_begin + sizes.up_to_me[range];
    for (std::int64_t at = my_end - sizes.mine[range]; at < my_end;) {
      while (ends.at(to) <= at) ++to;
      const std::int64_t sent = std::min(my_end, ends[to]) - at;
      counts[to] += static_cast<int>(sent);
      at += sent;
    }
    range_begin += sizes.on_all_ranks[range];
  }
  return counts;
}
