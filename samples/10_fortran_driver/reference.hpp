// The tree built on the CPU, for ranks that have no GPU.
#pragma once

#include <vector>

#include "quadtree.hpp"

Tree build_on_cpu(std::vector<Point> points, const LeafRule& rule);
