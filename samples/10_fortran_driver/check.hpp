// Checks a tree against the definition, with none of the code that built it. A set of points has
// just one tree that passes all three checks.
#pragma once

#include <cstdint>
#include <vector>

#include "quadtree.hpp"

// The same for any order of the points, and adds up over the ranks without overflow.
std::int64_t checksum(const std::vector<Point>& points);

// For one rank's part: every point belongs to one leaf, and lies in that leaf's square.
bool leaves_hold_their_points(const Tree& tree);

// For all ranks' leaves in rank order: they are in Z order, none overlaps another, and a cell was
// split if, and only if, it had to be.
bool leaves_form_quadtree(const std::vector<Cell>& leaves, int leaf_size);
