// Breadth-first search of a graph that is partitioned over the ranks. Each finds which of its own
// vertices the frontier reaches, and all exchange their finds as the next frontier.

#include <algorithm>
#include <numeric>

#include "common/output_file.hpp"
#include "common/program.hpp"
#include "common/progress.hpp"
#include "graph/check.hpp"
#include "graph/kronecker.hpp"
#include "search/problem.hpp"
#include "search/searcher.hpp"

namespace {

struct Settings : ProblemSettings {
  Variant variant = Variant::tuned;
  std::string output;
};

// Lists, not bitmaps: a level then costs as much as its frontier, however many levels there are.
std::vector<Vertex> found_by_others(Job& job, const std::vector<Vertex>& mine) {
  const std::vector<int> counts = job.all_gather<int>(mine.size());
  std::vector<int> starts{0};
  std::partial_sum(counts.begin(), counts.end(), std::back_inserter(starts));
  std::vector<Vertex> all(starts.back());
  job.communicate([&] {
    MPI_Allgatherv(mine.data(), counts[job.rank()], MPI_UINT32_T, all.data(), counts.data(),
                   starts.data(), MPI_UINT32_T, MPI_COMM_WORLD);
  });
  all.erase(all.begin() + starts[job.rank()], all.begin() + starts[job.rank() + 1]);
  return all;
}

void search(Job& job, Searcher& searcher, Vertex source) {
  searcher.start(source);
  if (job.ranks() == 1) return searcher.finish_alone();
  while (true) {
    const std::vector<Vertex> mine = searcher.advance();
    const std::vector<Vertex> others = found_by_others(job, mine);
    if (mine.empty() && others.empty()) return;
    searcher.admit(others);
  }
}

Fields summarise(Job& job, const Subgraph& graph, const std::vector<Level>& levels) {
  const std::int64_t arcs = job.sum<std::int64_t>(graph.outgoing().neighbours.size());
  const std::int64_t unreached = std::count(levels.begin(), levels.end(), kUnreached);
  const std::int64_t sum = std::accumulate(levels.begin(), levels.end(), std::int64_t{0});
  return Fields()
      .add("vertices", graph.vertices())
      .add("edges", graph.directed() ? arcs : arcs / 2)
      .add("reached", graph.vertices() - unreached)
      .add("depth", *std::max_element(levels.begin(), levels.end()))
      .add("level_sum", sum - unreached * kUnreached);
}

void write_csv(std::ostream& out, const Numbering& numbering, const std::vector<Level>& levels) {
  out << "vertex,level\n";
  for (Vertex vertex = 0; vertex < levels.size(); ++vertex) {
    out << numbering.number_of(vertex) << ',' << levels[vertex] << '\n';
  }
}

Outcome solve(Job& job, const Options& options, const Settings& settings) {
  const bool writes = job.is_root() && !settings.output.empty();
  job.together([&] {
    if (options.given("input") && (options.given("scale") || options.given("seed"))) {
      throw BadInput("--scale and --seed are for a generated graph, and cannot go with --input");
    }
    if (writes) check_output_path(settings.output, settings.input);
  });
  const Problem problem = load_problem(job, settings);
  if (job.is_root() && !job.settings.json) {
    print("source: " + std::to_string(problem.numbering.number_of(problem.source)) + "\n");
  }

  const Progress progress(job, "searching");
  const auto searcher = job.on_gpu() ? make_gpu_searcher(problem.graph, settings.variant)
                                     : make_cpu_searcher(problem.graph);
  Outcome outcome;
  outcome.timing =
      measure(job, [&] { searcher->poison(); }, [&] { search(job, *searcher, problem.source); });

  std::vector<Level> levels = job.gather(searcher->levels());
  job.broadcast(levels);
  outcome.verified = job.all(levels_are_right(problem.graph, problem.source, levels));
  outcome.result = summarise(job, problem.graph, levels);
  job.together([&] {
    if (!writes || !outcome.verified) return;
    write_whole_file(settings.output,
                     [&](std::ostream& out) { write_csv(out, problem.numbering, levels); });
  });
  return outcome;
}

}  // namespace

int main(int argc, char** argv) {
  Settings settings;
  Options options("bfs",
                  "Searches a graph breadth first, from a file or generated as in Graph500.");
  options.file("input", settings.input, "a Matrix Market file or an edge list");
  options.custom("source", "N", "where to start, in the file's numbering (default the lowest)",
                 [&](const std::string& text) {
                   settings.source = parse_number<std::int64_t>(text, 0, INT64_MAX);
                 });
  options.flag("directed", settings.directed, "follow edges from source to target only");
  options.number("scale", settings.scale, 1, kMaxScale, "generate 2^N vertices");
  options.number("seed", settings.seed, 0, UINT64_MAX, "of the generated graph");
  options.file("output", settings.output, "write each vertex's level as CSV, -1 if unreached");
  add_variant_option(options, settings.variant);
  return run_program(argc, argv, options, [&](Job& job) { return solve(job, options, settings); });
}
