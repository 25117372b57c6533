// Cuts the search into openings, using all eight symmetries of the board.
#pragma once

#include <vector>

#include "board.hpp"

// The openings are dealt out to `parts` like cards, and this is the hand of `part`. Their subtrees
// differ greatly in size, but neighbours are alike, so that the hands come out nearly equal.
std::vector<Opening> deal_openings(int n, int part, int parts);
