#include "check.hpp"

#include <atomic>

#include "common/parallel.hpp"

namespace {

std::int64_t level_implied_by(Csr::Row parents, const std::vector<Level>& levels) {
  std::int64_t implied = kUnreached;
  for (const Vertex parent : parents) {
    const std::int64_t offered = std::int64_t{levels[parent]} + 1;
    if (offered > 0 && (implied == kUnreached || offered < implied)) implied = offered;
  }
  return implied;
}

}  // namespace

bool levels_are_right(const Subgraph& graph, Vertex source, const std::vector<Level>& levels) {
  if (static_cast<std::int64_t>(levels.size()) != graph.vertices()) return false;
  std::atomic<bool> right{true};
  parallel_for(graph.owned().size(), [&](Range piece) {
    for (auto row = piece.begin; row < piece.end; ++row) {
      const Vertex vertex = graph.owned().begin + row;
      const auto expected =
          vertex == source ? 0 : level_implied_by(graph.incoming().row(row), levels);
      if (levels[vertex] != expected) right = false;
    }
  });
  return right;
}
