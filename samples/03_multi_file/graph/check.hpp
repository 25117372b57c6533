// Verifies a search without searching.
#pragma once

#include <vector>

#include "graph.hpp"

// Whether the owned vertices' levels are right, given those of all vertices. The source must have
// level 0, and any other vertex one more than the lowest that leads to it. Only the true distances
// meet that everywhere, so the ranks' answers together are a proof.
bool levels_are_right(const Subgraph& graph, Vertex source, const std::vector<Level>& levels);
