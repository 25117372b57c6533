#include "graph/graph.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <utility>

#include "common/random.hpp"
#include "graph/check.hpp"
#include "graph/kronecker.hpp"

namespace {

using Arcs = std::vector<std::pair<Vertex, Vertex>>;

std::vector<Edge> random_edges(std::uint64_t seed, int vertices) {
  std::vector<Edge> edges;
  edges.reserve(3 * vertices);
  for (int i = 0; i < 3 * vertices; ++i) {
    edges.push_back({Vertex(random_bits(seed, 2 * i) % vertices),
                     Vertex(random_bits(seed, 2 * i + 1) % vertices)});
  }
  return edges;
}

Arcs distinct_arcs(const std::vector<Edge>& edges, bool directed) {
  std::set<std::pair<Vertex, Vertex>> arcs;
  for (const auto [from, to] : edges) {
    if (from != to) arcs.emplace(from, to);
    if (from != to && !directed) arcs.emplace(to, from);
  }
  return {arcs.begin(), arcs.end()};
}

Arcs sorted(Arcs arcs) {
  std::sort(arcs.begin(), arcs.end());
  return arcs;
}

TEST(Partition, GivesEveryVertexOneOwnerAndEveryWordToo) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const int vertices = 1 + random_bits(seed, 0) % 500;
    const int ranks = 1 + random_bits(seed, 1) % 40;
    const Partition partition(vertices, ranks);
    std::int64_t next = 0;
    for (int rank = 0; rank < ranks; ++rank) {
      const Range owned = partition.owned_by(rank);
      ASSERT_EQ(owned.begin, next);
      ASSERT_TRUE(owned.size() == 0 || owned.begin % 32 == 0);
      for (; next < owned.end; ++next) ASSERT_EQ(partition.owner(next), rank);
    }
    ASSERT_EQ(next, vertices);
  }
}

TEST(Subgraph, TheRanksHoldEachDistinctArcOnceInEachDirection) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const int vertices = 1 + random_bits(seed, 1000) % 150;
    const int ranks = 1 + seed % 3;
    const bool directed = seed % 2 == 0;
    const std::vector<Edge> edges = random_edges(seed, vertices);
    Arcs outgoing;
    Arcs incoming;
    for (int rank = 0; rank < ranks; ++rank) {
      const Range owned = Partition(vertices, ranks).owned_by(rank);
      const Subgraph graph(vertices, owned, directed, edges);
      for (int vertex = 0; vertex < vertices; ++vertex) {
        for (const Vertex to : graph.outgoing().row(vertex)) outgoing.emplace_back(vertex, to);
      }
      for (auto to = owned.begin; to < owned.end; ++to) {
        for (const Vertex from : graph.incoming().row(to - owned.begin)) {
          incoming.emplace_back(from, to);
        }
      }
    }
    EXPECT_EQ(sorted(outgoing), distinct_arcs(edges, directed)) << seed;
    EXPECT_EQ(sorted(incoming), distinct_arcs(edges, directed)) << seed;
  }
}

TEST(Check, AcceptsTheDistancesAndNothingElse) {
  // A triangle with a tail, and an edge that the source does not reach.
  const Subgraph graph(6, {0, 6}, false, {{0, 1}, {1, 2}, {2, 0}, {2, 3}, {4, 5}});
  const std::vector<Level> right{0, 1, 1, 2, kUnreached, kUnreached};
  EXPECT_TRUE(levels_are_right(graph, 0, right));
  EXPECT_FALSE(levels_are_right(graph, 0, {0, 1, 1, 2}));
  EXPECT_FALSE(levels_are_right(graph, 0, {0, 1, 2, 3, kUnreached, kUnreached}));
  EXPECT_FALSE(levels_are_right(graph, 0, {0, 1, 1, 2, 3, 4}));

  for (int vertex = 0; vertex < 6; ++vertex) {
    for (const Level level : {-2, -1, 0, 1, 2, 3, INT32_MAX}) {
      std::vector<Level> changed = right;
      changed[vertex] = level;
      EXPECT_EQ(levels_are_right(graph, 0, changed), level == right[vertex]);
    }
  }
}

TEST(Kronecker, AnEdgeDependsOnItsPositionAndTheSeedAlone) {
  const auto arcs = [](Kronecker generator, Range positions, int skipped) {
    const std::vector<Edge> edges = generator.generate(positions);
    return distinct_arcs({edges.begin() + skipped, edges.end()}, true);
  };
  EXPECT_EQ(arcs({9, 1}, {0, 100}, 60), arcs({9, 1}, {60, 100}, 0));
  EXPECT_NE(arcs({9, 1}, {0, 100}, 0), arcs({9, 2}, {0, 100}, 0));
}

TEST(Kronecker, HasTheDegreesThatItsProbabilitiesImply) {
  const Kronecker generator{12, 1};
  std::vector<int> degrees(generator.vertices());
  int loops = 0;
  for (const Edge edge : generator.generate({0, generator.edges()})) {
    ++degrees.at(edge.from);
    loops += edge.from == edge.to ? 1 : 0;
  }
  // Of 65,536 edges, (A + B)^12 leave the heaviest vertex and (A + D)^12 are loops. The margins
  // are four standard deviations.
  EXPECT_NEAR(*std::max_element(degrees.begin(), degrees.end()), 2434, 200);
  EXPECT_NEAR(loops, 211, 60);
}

}  // namespace
