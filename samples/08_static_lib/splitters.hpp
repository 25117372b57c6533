// Where to cut each rank's keys, so that every rank receives exactly its share of the sorted order.
//
// A splitter is the key that belongs at a boundary between two shares. Smaller keys go to the ranks
// before the boundary, and larger ones to those after it. Keys equal to it may be most of the
// input, so they are dealt out by count. All this is worked out from counts: the keys stay on the
// GPUs.
#pragma once

#include <functional>

#include "include/cdpsort.h"
#include "io/keys.hpp"

constexpr int kMaxRanks = CDPSORT_MAX_LIMITS / 2 + 1;  // A splitter takes two limits.

// Where each rank's share ends. The last is the number of keys.
Counts share_ends(std::int64_t total, int ranks);

// Given n ascending limits, how many keys lie in each of the n + 1 ranges, as from cdpsort_count.
using CountRanges = std::function<Counts(const Keys& limits)>;

// Limits that give each splitter a range of its own, as they do some values near it. So a boundary
// falls among equal keys.
Keys limits_around_splitters(const Counts& ends, const CountRanges& count_on_all_ranks);

// The sizes of those ranges.
struct RangeSizes {
  Counts mine;
  Counts up_to_me;  // On this rank and the lower ones.
  Counts on_all_ranks;
};

// How many of this rank's keys, grouped by range, go to each rank.
std::vector<int> send_counts(const Counts& ends, const RangeSizes& sizes);
