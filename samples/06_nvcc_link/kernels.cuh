// The three variants, as the driver sees them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/launch_log.hpp"

constexpr int kThreads = 256;

struct DeviceRows {
  std::int64_t count;
  const std::int64_t* offsets;
  const float* values;
  float* sums;
};

// plain.cu: one thread for each row.
__global__ void plain_parent(DeviceRows rows, LaunchLog log);

// tuned.cu: any number of blocks, best as many as the GPU holds at once.
constexpr int kLongestShortRow = 512;
constexpr int kTileValues = 4096;

// Part of a long row.
struct alignas(16) Tile {
  std::int64_t begin;
  int size;
  int row;
};

// The counters start at zero, and the parent leaves them so.
struct TileQueue {
  struct Counters {
    unsigned tiles;
    unsigned finished_blocks;
  };

  Tile* tiles;
  Counters* counters;

  // Every tile but a row's last is full, and every long row has more than kLongestShortRow values.
  static std::int64_t capacity(std::int64_t values) {
    return values / kTileValues + values / kLongestShortRow;
  }
};

__global__ void tuned_parent(DeviceRows rows, TileQueue queue, LaunchLog log);

// flat.cu: CUB's segmented reduction.
std::size_t flat_scratch_bytes(DeviceRows rows);
void flat_sums(DeviceRows rows, void* scratch, std::size_t scratch_bytes);
