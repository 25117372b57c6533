#include "graph/graph.hpp"

#include <gtest/gtest.h>
#include <mpi.h>

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "check.hpp"
#include "common/random.hpp"
#include "graph/searcher.hpp"
#include "io/generators.hpp"

namespace {

using Arcs = std::set<std::pair<Vertex, Vertex>>;

Batch random_edges(std::uint64_t seed, int vertices) {
  Batch edges(random_bits(seed, 2000) % (4 * vertices));
  for (std::size_t i = 0; i < edges.size(); ++i) {
    edges[i] = {Vertex(random_bits(seed, 2 * i) % vertices),
                Vertex(random_bits(seed, 2 * i + 1) % vertices)};
  }
  return edges;
}

Arcs distinct_arcs(const Batch& edges, bool directed) {
  Arcs arcs;
  for (const auto [from, to] : edges) {
    if (from != to) arcs.emplace(from, to);
    if (from != to && !directed) arcs.emplace(to, from);
  }
  return arcs;
}

Arcs entries_of(const Csr& csr) {
  Arcs entries;
  for (Vertex row = 0; row < csr.rows(); ++row) {
    for (EdgeIndex at = csr.offsets[row]; at < csr.offsets[row + 1]; ++at) {
      EXPECT_TRUE(entries.emplace(row, csr.neighbours[at]).second);
    }
  }
  return entries;
}

Subgraph part_of(Partition partition, int rank, bool directed, const Batch& edges) {
  return {partition, rank, directed, [&](const auto& take) { take({edges}); }};
}

std::vector<Level> distances(int vertices, const Arcs& arcs, Vertex source) {
  std::vector<Level> levels(vertices, -1);
  levels[source] = 0;
  for (Level level = 0; std::count(levels.begin(), levels.end(), level) > 0; ++level) {
    for (const auto& [from, to] : arcs) {
      if (levels[from] == level && levels[to] == -1) levels[to] = level + 1;
    }
  }
  return levels;
}

// Stands in for MPI. Counts the messages that were lists, and those that were bitmaps.
struct Post {
  int lists = 0;
  int bitmaps = 0;

  bool deliver_a_level(const std::vector<std::unique_ptr<Searcher>>& ranks) {
    std::vector<Note> notes(ranks.size());
    bool any = false;
    for (std::size_t sender = 0; sender < ranks.size(); ++sender) {
      const Note& note = notes[sender] = ranks[sender]->advance();
      if (note.size == 0) continue;
      any = true;
      ++(note.size < ranks[sender]->mailbox().bitmap_words ? lists : bitmaps);
    }
    for (const auto& rank : ranks) rank->admit(notes);
    return any;
  }
};

TEST(Partition, GivesEveryVertexOneOwner) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const int vertices = 1 + random_bits(seed, 0) % 500;
    const int ranks = 1 + random_bits(seed, 1) % 40;
    const Partition partition{vertices, ranks};
    std::int64_t next = 0;
    for (int rank = 0; rank < ranks; ++rank) {
      const Range owned = partition.owned_by(rank);
      ASSERT_EQ(owned.begin, next);
      for (; next < owned.end; ++next) ASSERT_EQ(partition.owner(next), rank);
    }
    ASSERT_EQ(next, vertices);
  }
}

TEST(Subgraph, HoldsEachArcThatLeadsToItsVerticesOnceInEachDirection) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const int vertices = 1 + random_bits(seed, 1000) % 150;
    const Partition partition{vertices, int(1 + seed % 5)};
    const bool directed = seed % 2 == 0;
    const Batch edges = random_edges(seed, vertices);
    for (int rank = 0; rank < partition.ranks; ++rank) {
      const Subgraph graph = part_of(partition, rank, directed, edges);
      Arcs outgoing;
      Arcs incoming;
      for (const auto& [from, to] : distinct_arcs(edges, directed)) {
        if (partition.owner(to) != rank) continue;
        outgoing.emplace(graph.local_number(from), graph.local_number(to));
        incoming.emplace(graph.local_number(to), graph.local_number(from));
      }
      EXPECT_EQ(entries_of(graph.outgoing), outgoing) << seed;
      EXPECT_EQ(entries_of(graph.incoming()), incoming) << seed;
    }
  }
}

TEST(Subgraph, StartsARowWithItsHeaviestNeighbour) {
  const Subgraph graph = part_of({6, 1}, 0, false, {{0, 1}, {0, 2}, {0, 3}, {2, 4}, {2, 5}});
  EXPECT_EQ(graph.outgoing.neighbours[0], 2);
}

TEST(Subgraph, KnowsOnlyItsOwnVerticesAndTheirNeighbours) {
  const Grid grid{64};
  const Subgraph graph = part_of({grid.vertices(), 4}, 1, false, grid.generate({0, grid.edges()}));
  EXPECT_EQ(graph.outgoing.rows(), (16 + 2) * 64);
  EXPECT_EQ(graph.local_number(0), kNoVertex);
}

TEST(Searcher, RanksFindTheDistancesThroughListsAndBitmaps) {
  Post post;
  for (std::uint64_t seed = 0; seed < 80; ++seed) {
    const int vertices = 1 + random_bits(seed, 1000) % (seed < 20 ? 6 : 900);
    const Partition partition{vertices, int(2 + seed % 5)};
    const bool directed = seed % 2 == 0;
    const Batch edges = random_edges(seed, vertices);
    const Vertex source = random_bits(seed, 1001) % vertices;

    std::deque<Subgraph> parts;
    std::vector<std::unique_ptr<Searcher>> ranks;
    for (int rank = 0; rank < partition.ranks; ++rank) {
      parts.push_back(part_of(partition, rank, directed, edges));
      ranks.push_back(make_cpu_searcher(parts.back()));
      ranks.back()->start(parts.back().local_number(source));
    }
    while (post.deliver_a_level(ranks)) {
    }

    std::vector<Level> levels;
    for (const auto& rank : ranks) {
      for (const Level level : rank->levels()) levels.push_back(level);
    }
    EXPECT_EQ(levels, distances(vertices, distinct_arcs(edges, directed), source)) << seed;
  }
  EXPECT_GT(post.lists, 100);
  EXPECT_GT(post.bitmaps, 100);
}

TEST(Mailbox, SendsTheSmallerOfAListAndABitmap) {
  const Mailbox mail{8, nullptr, nullptr, nullptr, nullptr, {}};
  EXPECT_EQ(mail.message_size(7), 7);
  EXPECT_EQ(mail.message_size(200), 8);
}

TEST(Check, AcceptsTheDistancesAndNothingElse) {
  MPI_Init(nullptr, nullptr);
  // A triangle with a tail, and an edge that the source does not reach.
  EdgeList list{6, 5, false, {{{0, 1}, {1, 2}, {2, 0}}, {{2, 3}, {4, 5}}}};
  const std::vector<Level> right{0, 1, 1, 2, -1, -1};
  EXPECT_FALSE(levels_are_right(list, 0, {0, 1, 1, 2}));
  EXPECT_FALSE(levels_are_right(list, 0, {0, 1, 2, 3, -1, -1}));
  EXPECT_FALSE(levels_are_right(list, 0, {0, 1, 1, 2, 3, 4}));

  for (int vertex = 0; vertex < 6; ++vertex) {
    for (const Level level : {-2, -1, 0, 1, 2, 3, INT32_MAX}) {
      std::vector<Level> changed = right;
      changed[vertex] = level;
      EXPECT_EQ(levels_are_right(list, 0, changed), level == right[vertex]);
    }
  }

  list.directed = true;
  EXPECT_FALSE(levels_are_right(list, 0, right));
  EXPECT_TRUE(levels_are_right(list, 0, {0, 1, 2, 3, -1, -1}));
  list.batches.back().pop_back();  // An edge that was lost on its way to the ranks.
  EXPECT_FALSE(levels_are_right(list, 0, {0, 1, 2, 3, -1, -1}));
  MPI_Finalize();
}

TEST(Grid, JoinsEachVertexToThoseRightOfAndBelowIt) {
  const Grid grid{3};
  const Arcs expected{{0, 1}, {1, 2}, {3, 4}, {4, 5}, {6, 7}, {7, 8},
                      {0, 3}, {1, 4}, {2, 5}, {3, 6}, {4, 7}, {5, 8}};
  EXPECT_EQ(grid.edges(), 12);
  EXPECT_EQ(distinct_arcs(grid.generate({0, 12}), true), expected);
}

TEST(Kronecker, AnEdgeDependsOnItsPositionAndTheSeedAlone) {
  const auto arcs = [](Kronecker generator, Range positions, int skipped) {
    const Batch edges = generator.generate(positions);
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
