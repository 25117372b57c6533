// The kernels that another file's kernel launches. Each file is compiled alone, with only these
// declarations; the device link connects the launches to the definitions.
#pragma once

#include "state.hpp"

constexpr unsigned kBlockThreads = 256;
constexpr unsigned kWarpThreads = 32;

// In push.cu. Takes a thread for each edge of the frontier.
__global__ void push_level(Search search, Frontier frontier);

// In pull.cu. Takes a block for each kPullTile owned vertices.
constexpr unsigned kPullTile = 8 * kBlockThreads;
__global__ void pull_level(Search search, Frontier frontier);
