// The textbook search, for a run without a GPU.

#include <algorithm>
#include <utility>

#include "searcher.hpp"

namespace {

class CpuSearcher : public Searcher {
 public:
  explicit CpuSearcher(const Subgraph& graph) : graph_(graph), levels_(graph.owned().size()) {}

  void poison() override { std::fill(levels_.begin(), levels_.end(), 0); }

  void start(Vertex source) override {
    std::fill(levels_.begin(), levels_.end(), kUnreached);
    if (graph_.owns(source)) level_of(source) = 0;
    frontier_ = {source};
    level_ = 0;
  }

  std::vector<Vertex> advance() override {
    ++level_;
    for (const Vertex vertex : std::exchange(frontier_, {})) {
      for (const Vertex neighbour : graph_.outgoing().row(vertex)) {
        if (level_of(neighbour) != kUnreached) continue;
        level_of(neighbour) = level_;
        frontier_.push_back(neighbour);
      }
    }
    return frontier_;
  }

  void admit(const std::vector<Vertex>& vertices) override {
    frontier_.insert(frontier_.end(), vertices.begin(), vertices.end());
  }

  void finish_alone() override {
    while (!frontier_.empty()) advance();
  }

  std::vector<Level> levels() const override { return levels_; }

 private:
  Level& level_of(Vertex vertex) { return levels_[vertex - graph_.owned().begin]; }

  const Subgraph& graph_;
  std::vector<Level> levels_;
  std::vector<Vertex> frontier_;
  Level level_ = 0;
};

}  // namespace

std::unique_ptr<Searcher> make_cpu_searcher(const Subgraph& graph) {
  return std::make_unique<CpuSearcher>(graph);
}
