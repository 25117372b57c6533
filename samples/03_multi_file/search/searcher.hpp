// One rank's side of a search, on its GPU or on the CPU.
#pragma once

#include <memory>
#include <vector>

#include "../graph/graph.hpp"
#include "common/variant.hpp"

class Searcher {
 public:
  virtual ~Searcher() = default;

  // Spoils the levels, so that a search that fails to write one is found out.
  virtual void poison() = 0;

  // Makes the source the whole frontier, whoever owns it.
  virtual void start(Vertex source) = 0;

  // Moves one level on. The new frontier is the owned vertices found, which are also returned.
  virtual std::vector<Vertex> advance() = 0;

  // Adds to the frontier what the other ranks found.
  virtual void admit(const std::vector<Vertex>& vertices) = 0;

  // Goes through all the remaining levels, for a rank that has no one to hear from.
  virtual void finish_alone() = 0;

  // Of the owned vertices.
  virtual std::vector<Level> levels() const = 0;
};

// The graph must outlive its searcher.
std::unique_ptr<Searcher> make_cpu_searcher(const Subgraph& graph);
std::unique_ptr<Searcher> make_gpu_searcher(const Subgraph& graph, Variant variant);
