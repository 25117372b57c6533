// The input. Point i is the same whichever rank generates it.
#pragma once

#include <cstdint>
#include <vector>

#include "common/split.hpp"
#include "quadtree.hpp"

enum class Distribution { uniform, clustered, identical };

std::vector<Point> generate_points(Distribution distribution, std::uint64_t seed, Range indices);
