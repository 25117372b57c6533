// The search on the CPU.
#pragma once

#include <cstdint>
#include <vector>

#include "board.hpp"

std::uint64_t count_on_cpu(const std::vector<Opening>& openings);
