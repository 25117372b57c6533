// Sends every key to the rank in whose share of the sorted order it belongs.
#pragma once

#include <cstdint>

#include "common/world.hpp"
#include "keys.hpp"

// Collective. Returns exactly world.share(total) keys, as one sorted run from each rank.
// The result takes over the memory of `spare`.
Keys exchange_keys(World& world, const Keys& sorted, std::int64_t total, Keys spare = {});
