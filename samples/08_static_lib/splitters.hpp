// Where to cut each rank's sorted keys, so that every rank receives exactly its share.
//
// A splitter is the key that belongs at the first position of a share. Smaller keys go to earlier
// ranks and larger ones do not. Keys equal to it may be most of the input, so they are dealt out by
// count, the lowest rank's first.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "keys.hpp"

using Counts = std::vector<std::int64_t>;

// For each of `limits`, how many of the sorted keys are below it, or equal to it.
Counts count_below(const Keys& sorted, const Keys& limits);
Counts count_equal(const Keys& sorted, const Keys& limits);

// The keys that belong at `positions`, given a count_below over the keys of all ranks.
Keys find_splitters(const Counts& positions,
                    const std::function<Counts(const Keys&)>& count_below_everywhere);

// What the ranks have learnt together about each splitter.
struct Boundaries {
  Counts positions;
  Keys splitters;
  Counts below_everywhere;
  Counts equal_on_lower_ranks;
};

// How many of this rank's sorted keys go to each rank: one count more than there are boundaries.
std::vector<int> send_counts(const Keys& sorted, const Boundaries& boundaries);
