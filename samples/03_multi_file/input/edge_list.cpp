// An edge a line, as SNAP, KONECT and spreadsheets write them. The vertices are the numbers that
// occur, however far apart those are.

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "columns.hpp"
#include "graph_file.hpp"

namespace {

constexpr std::size_t kEdgesBetweenMemoryChecks = 1 << 16;
constexpr double kBytesToIndexAVertex = 64;

// KONECT's rows are the widest in use: from, to, weight and time.
constexpr std::ptrdiff_t kMaxUnnamedNumbers = 4;

// Gives each number a vertex when it first appears.
using VertexIndex = std::unordered_map<std::int64_t, Vertex>;

Edge read_edge(const TextFile& file, const Columns& columns, VertexIndex& index) {
  const Cells cells = columns.split(file.line());
  if (!columns.from_header &&
      std::count_if(cells.begin(), cells.end(), starts_like_number) > kMaxUnnamedNumbers) {
    file.refuse(
        "this looks like a row of an adjacency list or matrix; if it is one edge, add a "
        "header row that names the source and target columns");
  }
  const auto vertex = [&](std::size_t column) {
    const std::string_view cell = column < cells.size() ? cells[column] : "";
    const auto number = whole_number(cell);
    if (!number) file.refuse(why_not_a_vertex(cell));
    return index.try_emplace(*number, index.size()).first->second;
  };
  return {vertex(columns.from), vertex(columns.to)};
}

// Puts the vertices in the order of their numbers, so that the order of the lines does not matter.
Numbering renumber(const VertexIndex& index, std::vector<Edge>& edges) {
  std::vector<std::pair<std::int64_t, Vertex>> sorted(index.begin(), index.end());
  std::sort(sorted.begin(), sorted.end());

  Numbering numbering;
  std::vector<Vertex> renamed(sorted.size());
  for (const auto& [number, vertex] : sorted) {
    renamed[vertex] = numbering.vertices++;
    numbering.listed.push_back(number);
  }
  for (Edge& edge : edges) edge = {renamed[edge.from], renamed[edge.to]};
  return numbering;
}

// Some files start with their numbers of vertices and edges, which looks just like an edge.
bool starts_with_counts(const GraphFile& graph) {
  const std::int64_t vertices = graph.numbering.number_of(graph.edges[0].from);
  const std::int64_t edges = graph.numbering.number_of(graph.edges[0].to);
  const auto fits = [&](Edge edge) {
    return graph.numbering.number_of(std::max(edge.from, edge.to)) <= vertices;
  };
  return edges > vertices && edges == static_cast<std::int64_t>(graph.edges.size()) - 1 &&
         std::all_of(graph.edges.begin() + 1, graph.edges.end(), fits);
}

}  // namespace

GraphFile read_edge_list(TextFile& file, double memory_bytes) {
  const Columns columns = find_columns(file);
  const std::int64_t first_line = file.line_number();

  GraphFile graph;
  VertexIndex index;
  for (; !file.at_end(); file.next_data_line()) {
    graph.edges.push_back(read_edge(file, columns, index));
    if (graph.edges.size() % kEdgesBetweenMemoryChecks != 0) continue;
    require_room(file, index.size(), graph.edges.size(),
                 memory_bytes - kBytesToIndexAVertex * index.size());
  }
  if (graph.edges.empty()) file.refuse_line(0, "there are no edges in it");
  require_room(file, index.size(), graph.edges.size(), memory_bytes);

  graph.numbering = renumber(index, graph.edges);
  if (!columns.from_header && starts_with_counts(graph)) {
    file.refuse_line(first_line,
                     "this looks like the numbers of vertices and edges; start the line with #, "
                     "or if it is an edge, add the header row 'source target'");
  }
  return graph;
}
