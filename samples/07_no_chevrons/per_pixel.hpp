// Evaluation of single pixels on the CPU. It shares no iteration code with the kernels.
#pragma once

#include <vector>

#include "canvas.hpp"

// The square's pixels that are in the picture, row by row.
std::vector<Pixel> pixels_in(const Canvas& canvas, Square square);

// A point c's dwell is how many of c, c^2 + c, ... come before the first with |z| >= 2, at most
// max_dwell.
std::vector<int> dwells_of(const Canvas& canvas, const std::vector<Pixel>& pixels);
