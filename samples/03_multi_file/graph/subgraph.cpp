// Rows are made by counting sort: one pass over the edges sizes them, and a second fills them.

#include "subgraph.hpp"

#include <numeric>
#include <utility>

#include "common/parallel.hpp"

namespace {

// One comparison, not two: a vertex below the range wraps around to a huge number.
bool is_within(Range range, Vertex vertex) {
  return static_cast<Vertex>(vertex - range.begin) < range.size();
}

// Calls scan(Range) with a share of the rows for each thread. Even if each must read all the edges
// to find those of its rows, that is far quicker than sharing rows through atomics, up to the
// number of threads that the memory can feed.
template <typename Scan>
void scan_by_rows(std::int64_t rows, std::size_t edges, const Scan& scan) {
  constexpr int kMaxThreads = 16;
  constexpr std::size_t kEdgesWorthThreads = 1 << 17;
  const int threads = edges < kEdgesWorthThreads ? 1 : std::min(usable_cores(), kMaxThreads);
  parallel_for(threads, [&](Range thread) { scan(share_of(rows, thread.begin, threads)); });
}

// Returns how many entries the row keeps. `met` is all false before and after.
EdgeIndex tidy_row(Csr& csr, Vertex row, std::vector<bool>& met) {
  Vertex* const first = csr.neighbours.data() + csr.offsets[row];
  Vertex* last = first;
  for (EdgeIndex at = csr.offsets[row]; at < csr.offsets[row + 1]; ++at) {
    const Vertex to = csr.neighbours[at];
    if (!met[to]) *last++ = to;
    met[to] = true;
  }
  std::for_each(first, last, [&](Vertex to) { met[to] = false; });

  const auto lighter = [rows = csr.view()](Vertex a, Vertex b) {
    return rows.degree(a) < rows.degree(b);
  };
  if (first != last) std::iter_swap(first, std::max_element(first, last, lighter));
  return last - first;
}

// Drops duplicates, and puts each row's heaviest neighbour first. A search reaches heavy vertices
// early, so a pull that reads these rows mostly stops there.
void tidy_rows(Csr& csr, Vertex owned) {
  std::vector<EdgeIndex> kept(csr.offsets.size());
  scan_by_rows(csr.rows(), csr.neighbours.size(), [&](Range rows) {
    std::vector<bool> met(owned);
    for (auto row = rows.begin; row < rows.end; ++row) kept[row + 1] = tidy_row(csr, row, met);
  });

  Vertex* const neighbours = csr.neighbours.data();
  std::partial_sum(kept.begin(), kept.end(), kept.begin());
  for (Vertex row = 0; row < csr.rows(); ++row) {
    if (kept[row] == csr.offsets[row]) continue;
    std::copy_n(neighbours + csr.offsets[row], kept[row + 1] - kept[row], neighbours + kept[row]);
  }
  csr.neighbours.resize(kept.back());
  csr.offsets = std::move(kept);
}

}  // namespace

Subgraph::Subgraph(Partition partition, int rank, bool directed, const EdgeStream& stream)
    : partition(partition), rank(rank), directed(directed) {
  const Range mine = partition.owned_by(rank);
  const auto for_each_arc = [&](const auto& visit) {
    stream([&](const std::vector<Batch>& batches) {
      const std::size_t edges = batches.empty() ? 0 : batches.size() * batches[0].size();
      scan_by_rows(partition.vertices, edges, [&, mine, directed](Range rows) {
        for (const Batch& batch : batches) {
          for (const auto [from, to] : batch) {
            if (from == to) continue;
            if (is_within(rows, from) && is_within(mine, to)) visit(from, to);
            if (!directed && is_within(rows, to) && is_within(mine, from)) visit(to, from);
          }
        }
      });
    });
  };

  // For each vertex of the graph, first the length of its row and then where its next entry goes.
  std::vector<EdgeIndex> next(partition.vertices);
  for_each_arc([&](Vertex from, Vertex) { ++next[from]; });
  const auto add_row = [&](Vertex vertex) {
    const EdgeIndex start = outgoing.offsets.back();
    outgoing.offsets.push_back(start + std::exchange(next[vertex], start));
  };

  for (auto vertex = mine.begin; vertex < mine.end; ++vertex) add_row(vertex);
  outgoing.offsets.resize(first_ghost + 1, outgoing.offsets.back());
  for (int peer = 0; peer < partition.ranks; ++peer) {
    const Range theirs = peer == rank ? Range{} : partition.owned_by(peer);
    for (auto vertex = theirs.begin; vertex < theirs.end; ++vertex) {
      if (next[vertex] == 0) continue;
      ghosts.neighbours.push_back(vertex - theirs.begin);
      add_row(vertex);
    }
    ghosts.offsets.push_back(ghosts.neighbours.size());
  }

  outgoing.neighbours.resize(outgoing.offsets.back());
  for_each_arc(
      [&](Vertex from, Vertex to) { outgoing.neighbours[next[from]++] = to - mine.begin; });
  next = std::vector<EdgeIndex>();
  tidy_rows(outgoing, owned);
}

Vertex Subgraph::local_number(Vertex vertex) const {
  const Vertex at_owner = vertex % partition.run;
  if (partition.owner(vertex) == rank) return at_owner;
  const Vertex ghost = ghosts.view().find(partition.owner(vertex), at_owner);
  return ghost == kNoVertex ? kNoVertex : first_ghost + ghost;
}

Csr Subgraph::incoming() const {
  Csr csr{std::vector<EdgeIndex>(owned + 1), std::vector<Vertex>(outgoing.neighbours.size())};
  for (const Vertex to : outgoing.neighbours) ++csr.offsets[to + 1];
  std::partial_sum(csr.offsets.begin(), csr.offsets.end(), csr.offsets.begin());

  std::vector<EdgeIndex> next = csr.offsets;
  scan_by_rows(owned, outgoing.neighbours.size(), [&](Range rows) {
    for (Vertex from = 0; from < outgoing.rows(); ++from) {
      for (EdgeIndex edge = outgoing.offsets[from]; edge < outgoing.offsets[from + 1]; ++edge) {
        const Vertex to = outgoing.neighbours[edge];
        if (is_within(rows, to)) csr.neighbours[next[to]++] = from;
      }
    }
  });
  return csr;
}
