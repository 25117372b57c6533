// Checks a sort without sorting: the result must ascend, and hold the keys that the input held.
#pragma once

#include <cstdint>
#include <vector>

#include "keys.hpp"

// All that the verdict needs to know of one rank's keys.
struct Summary {
  std::int64_t count = 0;
  bool ascending = true;
  Key first = 0;
  Key last = 0;
  std::uint64_t content = 0;   // A hash of the keys, in whatever order.
  std::uint64_t checksum = 0;  // A hash of the keys and their positions among all ranks' keys.
};

Summary summarize(const Keys& keys, std::int64_t first_position);

// The summary of all ranks' keys, laid end to end.
Summary combine(const std::vector<Summary>& ranks);

bool is_sorted_copy(const Summary& result, const Summary& input);
