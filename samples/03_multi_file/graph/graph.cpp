#include "graph.hpp"

#include <algorithm>
#include <numeric>

#include "common/host_device.hpp"
#include "common/parallel.hpp"

namespace {

// Calls visit(row, neighbour) for all that for_each_entry() gives it, from several threads. Each
// reads all entries and keeps those of its own rows, which is far quicker than sharing rows through
// atomics, up to the number of threads that the memory can feed.
template <typename ForEachEntry, typename Visit>
void visit_by_row(std::int64_t rows, const ForEachEntry& for_each_entry, const Visit& visit) {
  constexpr int kMaxThreads = 16;
  const int threads = std::min(usable_cores(), kMaxThreads);
  parallel_for(threads, [&](Range thread) {
    const Range mine = share_of(rows, thread.begin, threads);
    for_each_entry([&](Vertex row, Vertex neighbour) {
      if (is_within(mine, row)) visit(row, neighbour);
    });
  });
}

// A counting sort.
template <typename ForEachEntry>
Csr group_by_row(std::int64_t rows, const ForEachEntry& for_each_entry) {
  Csr csr;
  csr.offsets.resize(rows + 1);
  visit_by_row(rows, for_each_entry, [&](Vertex row, Vertex) { ++csr.offsets[row + 1]; });
  std::partial_sum(csr.offsets.begin(), csr.offsets.end(), csr.offsets.begin());

  std::vector<EdgeIndex> next = csr.offsets;
  csr.neighbours.resize(csr.offsets.back());
  visit_by_row(rows, for_each_entry,
               [&](Vertex row, Vertex neighbour) { csr.neighbours[next[row]++] = neighbour; });
  return csr;
}

Csr sort_and_drop_duplicates(Csr csr) {
  const std::int64_t rows = csr.offsets.size() - 1;
  Vertex* const neighbours = csr.neighbours.data();
  std::vector<EdgeIndex> kept(rows + 1);
  parallel_for(rows, [&](Range piece) {
    for (auto row = piece.begin; row < piece.end; ++row) {
      Vertex* const first = neighbours + csr.offsets[row];
      Vertex* const last = neighbours + csr.offsets[row + 1];
      std::sort(first, last);
      kept[row + 1] = std::unique(first, last) - first;
    }
  });

  std::partial_sum(kept.begin(), kept.end(), kept.begin());
  for (std::int64_t row = 0; row < rows; ++row) {
    if (kept[row] == csr.offsets[row]) continue;
    const Vertex* const first = neighbours + csr.offsets[row];
    std::copy(first, first + (kept[row + 1] - kept[row]), neighbours + kept[row]);
  }
  csr.neighbours.resize(kept.back());
  csr.offsets = std::move(kept);
  return csr;
}

}  // namespace

Partition::Partition(std::int64_t vertices, int ranks)
    : vertices_(vertices), run_(divide_up(vertices, std::int64_t{32} * ranks) * 32) {}

Range Partition::owned_by(int rank) const {
  const std::int64_t begin = std::int64_t{run_} * rank;
  return {std::min(begin, vertices_), std::min(begin + run_, vertices_)};
}

Subgraph::Subgraph(std::int64_t vertices, Range owned, bool directed,
                   const std::vector<Edge>& edges)
    : vertices_(vertices), owned_(owned), directed_(directed) {
  const auto for_each_arc = [&](const auto& visit) {
    for (const auto [from, to] : edges) {
      if (from == to) continue;
      if (is_within(owned, to)) visit(from, to);
      if (!directed && is_within(owned, from)) visit(to, from);
    }
  };
  const auto for_each_reversed_arc = [&](const auto& visit) {
    for_each_arc([&](Vertex from, Vertex to) { visit(to - owned.begin, from); });
  };

  outgoing_ = sort_and_drop_duplicates(group_by_row(vertices, for_each_arc));
  if (is_own_transpose()) return;
  incoming_ = sort_and_drop_duplicates(group_by_row(owned.size(), for_each_reversed_arc));
}

Footprint footprint(double vertices, double edges, int ranks) {
  // An edge is a list item and two row entries. Between ranks, both of its ends get that, and the
  // list is copied on the way. Every rank has offsets, a queue and levels for all vertices.
  const double row_bytes = (ranks == 1 ? 8 : 16) * edges / ranks;
  const double list_bytes = (ranks == 1 ? 8 : 40) * edges / ranks;
  return {list_bytes + row_bytes + 28 * vertices, row_bytes + 25 * vertices};
}
