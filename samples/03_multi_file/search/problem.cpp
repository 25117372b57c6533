#include "problem.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "../graph/kronecker.hpp"
#include "common/memory.hpp"
#include "common/progress.hpp"

namespace {

template <typename T>
T from_root(Job& job, const T& value) {
  return job.all_gather(value)[0];
}

void require_graph_memory(Job& job, const std::string& what, double vertices, double edges) {
  const Footprint bytes = footprint(vertices, edges, job.ranks());
  require_memory(job, what, bytes.host_bytes, bytes.gpu_bytes);
}

// The root gets all the edges, so only its host needs to see the file.
GraphFile read_on_root(Job& job, const std::string& path) {
  const Progress progress(job, "reading the graph");
  GraphFile graph;
  job.together([&] {
    if (job.is_root()) graph = read_graph_file(path, host_memory_bytes());
  });
  graph.numbering.vertices = from_root(job, graph.numbering.vertices);
  graph.symmetric = job.all(graph.symmetric || !job.is_root());
  require_graph_memory(job, path, graph.numbering.vertices, from_root(job, graph.edges.size()));
  return graph;
}

// Every rank gets a share of the edges.
GraphFile generate_share(Job& job, const Kronecker& generator) {
  const std::string what = "--scale " + std::to_string(generator.scale);
  require_graph_memory(job, what, generator.vertices(), generator.edges());
  const Progress progress(job, "generating the graph");
  return {{generator.vertices(), 0, {}}, generator.generate(job.share(generator.edges()))};
}

Vertex vertex_numbered(Job& job, const Numbering& numbering, std::int64_t number) {
  std::optional<Vertex> vertex;
  job.together([&] {
    if (!job.is_root()) return;
    vertex = numbering.vertex_with(number);
    if (vertex) return;
    throw BadInput("--source: the graph has no vertex " + std::to_string(number) +
                   "; its lowest is " + std::to_string(numbering.number_of(0)) +
                   " and its highest " +
                   std::to_string(numbering.number_of(numbering.vertices - 1)));
  });
  return from_root(job, vertex.value_or(0));
}

// Nearly half of a generated graph's vertices have no edge, and Graph500 starts from none of them.
Vertex first_vertex_with_an_edge(Job& job, const Subgraph& graph) {
  const std::vector<EdgeIndex>& offsets = graph.outgoing().offsets;
  const auto after = std::upper_bound(offsets.begin(), offsets.end(), 0U);
  const std::vector<std::int64_t> firsts =
      job.all_gather<std::int64_t>(after - offsets.begin() - 1);
  const std::int64_t first = *std::min_element(firsts.begin(), firsts.end());
  return first < graph.vertices() ? first : 0;
}

// Sends each edge to the owner of the vertex that it leads to, or of either if it is undirected.
std::vector<Edge> send_to_owners(Job& job, const Partition& partition, bool directed,
                                 std::vector<Edge> edges) {
  if (job.ranks() == 1) return edges;
  const auto for_each_delivery = [&](const auto& deliver) {
    for (const Edge edge : edges) {
      const int owner_of_to = partition.owner(edge.to);
      const int owner_of_from = partition.owner(edge.from);
      deliver(edge, owner_of_to);
      if (!directed && owner_of_from != owner_of_to) deliver(edge, owner_of_from);
    }
  };

  std::vector<int> counts(job.ranks());
  for_each_delivery([&](Edge, int owner) { ++counts[owner]; });
  std::vector<std::size_t> next{0};
  for (const int count : counts) next.push_back(next.back() + count);
  std::vector<Edge> by_owner(next.back());
  for_each_delivery([&](Edge edge, int owner) { by_owner[next[owner]++] = edge; });
  return job.exchange(by_owner, counts);
}

}  // namespace

Problem load_problem(Job& job, const ProblemSettings& settings) {
  const bool generated = settings.input.empty();
  GraphFile list = generated ? generate_share(job, {settings.scale, settings.seed})
                             : read_on_root(job, settings.input);
  Vertex source = settings.source ? vertex_numbered(job, list.numbering, *settings.source) : 0;

  const Progress progress(job, "partitioning the graph");
  const bool directed = settings.directed && !list.symmetric;
  const Partition partition(list.numbering.vertices, job.ranks());
  Subgraph graph(list.numbering.vertices, partition.owned_by(job.rank()), directed,
                 send_to_owners(job, partition, directed, std::move(list.edges)));
  if (generated && !settings.source) source = first_vertex_with_an_edge(job, graph);
  return {std::move(graph), source, std::move(list.numbering)};
}
