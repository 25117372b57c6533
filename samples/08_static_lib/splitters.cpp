#include "splitters.hpp"

#include <algorithm>

Counts count_below(const Keys& sorted, const Keys& limits) {
  Counts counts;
  for (const Key limit : limits) {
    counts.push_back(std::lower_bound(sorted.begin(), sorted.end(), limit) - sorted.begin());
  }
  return counts;
}

Counts count_equal(const Keys& sorted, const Keys& limits) {
  Counts counts;
  for (const Key limit : limits) {
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), limit);
    counts.push_back(end - first);
  }
  return counts;
}

// A bisection, one bit a round, for the largest key that has at most `position` keys below it.
Keys find_splitters(const Counts& positions,
                    const std::function<Counts(const Keys&)>& count_below_everywhere) {
  Keys splitters(positions.size(), 0);
  for (Key bit = Key{1} << 31; bit != 0; bit >>= 1) {
    Keys trials = splitters;
    for (Key& trial : trials) trial |= bit;
    const Counts below = count_below_everywhere(trials);
    for (std::size_t i = 0; i < trials.size(); ++i) {
      if (below[i] <= positions[i]) splitters[i] = trials[i];
    }
  }
  return splitters;
}

std::vector<int> send_counts(const Keys& sorted, const Boundaries& boundaries) {
  const Counts below = count_below(sorted, boundaries.splitters);
  const Counts equal = count_equal(sorted, boundaries.splitters);
  std::vector<int> counts;
  std::int64_t sent = 0;
  for (std::size_t i = 0; i < below.size(); ++i) {
    const std::int64_t room = boundaries.positions[i] - boundaries.below_everywhere[i] -
                              boundaries.equal_on_lower_ranks[i];
    const std::int64_t cut = below[i] + std::clamp<std::int64_t>(room, 0, equal[i]);
    counts.push_back(static_cast<int>(cut - sent));
    sent = cut;
  }
  counts.push_back(static_cast<int>(static_cast<std::int64_t>(sorted.size()) - sent));
  return counts;
}
