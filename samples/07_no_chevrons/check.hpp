// Compares a picture with the evaluation of every single pixel.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "canvas.hpp"

// Counts of pixels.
struct Tally {
  std::int64_t in_set = 0;  // Those that the picture gives max_dwell.
  std::int64_t missed = 0;  // Different, but part of a rightful fill, and of that fill's dwell.
  std::int64_t wrong = 0;   // Different in any other way.
};

Tally operator+(const Tally& a, const Tally& b);

// Checks this rank's tiles, and calls tile_done after each, from any thread.
Tally check(
    const Canvas& canvas, const std::vector<int>& dwells,
    const std::function<void()>& tile_done = [] {});

std::int64_t tolerated_misses(const Canvas& canvas);

// Takes the sum of all ranks' tallies.
bool acceptable(const Canvas& canvas, const Tally& tally);
