// Compares a picture with the evaluation of every single pixel.
#pragma once

#include <cstdint>
#include <vector>

#include "canvas.hpp"

// Counts of pixels.
struct Tally {
  std::int64_t in_set = 0;  // Those that the picture gives max_dwell.
  std::int64_t missed = 0;  // Painted over by a fill: a thread of other dwells crossed no border.
  std::int64_t wrong = 0;   // Any other difference.
};

Tally operator+(const Tally& a, const Tally& b);

// This rank's tiles.
Tally check(const Canvas& canvas, const std::vector<int>& dwells);

std::int64_t tolerated_misses(const Canvas& canvas);

// Of the tally of all ranks.
bool acceptable(const Canvas& canvas, const Tally& tally);
