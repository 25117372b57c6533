// All that Fortran calls. bridge.f90 declares the same functions, and says what each one does.
//
// extern "C" gives a function the plain name that bind(C) looks for. An exception must not unwind
// through Fortran, so every function that can throw runs inside guarded().

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "check.hpp"
#include "common/output_file.hpp"
#include "common/program.hpp"
#include "common/progress.hpp"
#include "gpu_builder.hpp"
#include "reference.hpp"
#include "settings.hpp"
#include "svg.hpp"

// Fortran has types of the same layout for these, and for Point, Cell and Zone.
struct Problem {
  int points;
  int leaf_size;
  int max_depth;
};

struct Summary {
  int points;
  int leaves;
  int depth;
  bool verified;
};

namespace {

// What C++ keeps between Fortran's calls.
struct State {
  Job job;
  Settings settings;
  GpuBuilder gpu;
  std::vector<Point> cpu_points;
  Tree tree;
  Timing timing;
};

constexpr const char* kProgram = "quadtree";
std::vector<std::string> arguments;
std::unique_ptr<State> state;

[[noreturn]] void leave(int status) {
  state.reset();
  MPI_Finalize();
  std::exit(status);
}

// Runs a step. If it throws, the error is reported as in the other samples, and the program ends.
void guarded(const std::function<void()>& step) {
  const int status = guard(state->job, kProgram, [&] {
    step();
    return 0;
  });
  if (status != 0) leave(status);
}

// Returns false after --help.
bool start(Job& job, Settings& settings) {
  std::vector<char*> argv(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  Options options = options_for(settings);
  if (!start_job(job, options, static_cast<int>(arguments.size()), argv.data())) return false;

  job.together([&] {
    if (job.is_root() && !settings.output.empty()) check_output_path(settings.output);
  });
  require_memory_for(job, settings);
  return true;
}

void draw(const Settings& settings, const std::vector<Cell>& leaves) {
  const Range dotted{0, settings.points <= kMaxDrawnPoints ? settings.points : 0};
  const std::vector<Point> dots = generate_points(settings.distribution, settings.seed, dotted);
  write_whole_file(settings.output, [&](std::ostream& out) { write_svg(out, leaves, dots); });
}

}  // namespace

extern "C" {

void bridge_add_argument(const char* text, int length) {
  arguments.emplace_back(text, length);
}

void bridge_start_job(Problem* problem) {
  state = std::make_unique<State>();
  bool has_work = false;
  guarded([&] { has_work = start(state->job, state->settings); });
  if (!has_work) leave(0);
  *problem = {state->settings.points, state->settings.leaf_size, kMaxDepth};
}

void bridge_generate_points(int first, int count, Point* points, std::int64_t* sum) {
  guarded([&] {
    const Progress progress(state->job, "generating points");
    const std::vector<Point> made =
        generate_points(state->settings.distribution, state->settings.seed, {first, first + count});
    std::copy(made.begin(), made.end(), points);
    *sum = checksum(made);
  });
}

void bridge_put_points(int count, const Point* points) {
  guarded([&] {
    if (state->job.on_gpu()) return state->gpu.put_points(points, count);
    state->cpu_points.assign(points, points + count);
  });
}

void bridge_get_points(Point* points) {
  guarded([&] {
    if (state->job.on_gpu()) return state->gpu.get_points(points);
    std::copy(state->cpu_points.begin(), state->cpu_points.end(), points);
  });
}

void bridge_build_tree(const Zone* zone) {
  guarded([&] {
    const LeafRule rule{state->settings.leaf_size, *zone};
    if (state->job.on_gpu()) return state->gpu.build(rule);
    state->tree = build_on_cpu(state->cpu_points, rule);
  });
}

void bridge_measure(void (*reset)(), void (*work)()) {
  guarded([&] {
    const Progress progress(state->job, "building the tree");
    const auto reset_and_poison = [&] {
      reset();
      state->tree = {};
      if (state->job.on_gpu()) state->gpu.poison();
    };
    state->timing = measure(state->job, reset_and_poison, work);
  });
}

void bridge_count_mpi_seconds(double seconds) {
  state->job.count_mpi_seconds(seconds);
}

void bridge_examine_tree(Summary* mine, std::int64_t* sum) {
  guarded([&] {
    const Progress progress(state->job, "checking the points");
    Tree& tree = state->tree;
    if (state->job.on_gpu()) tree = state->gpu.download_tree();
    *mine = {static_cast<int>(tree.points.size()), static_cast<int>(tree.leaves.size()), 0,
             leaves_hold_their_points(tree)};
    for (const Cell& leaf : tree.leaves) mine->depth = std::max(mine->depth, leaf.depth);
    *sum = checksum(tree.points);
  });
}

void bridge_get_leaves(Cell* leaves) {
  std::copy(state->tree.leaves.begin(), state->tree.leaves.end(), leaves);
}

int bridge_finish_job(const Summary* whole, int count, const Cell* all_leaves) {
  Job& job = state->job;
  const Settings& settings = state->settings;
  const int status = guard(job, kProgram, [&] {
    Outcome outcome{whole->verified, state->timing, {}};
    outcome.result.add("points", whole->points);
    outcome.result.add("leaves", whole->leaves);
    outcome.result.add("depth", whole->depth);
    job.together([&] {
      if (!job.is_root()) return;
      const Progress progress(job, "checking the leaves");
      const std::vector<Cell> leaves(all_leaves, all_leaves + count);
      outcome.verified = outcome.verified && leaves_form_quadtree(leaves, settings.leaf_size);
      if (outcome.verified && !settings.output.empty()) draw(settings, leaves);
    });
    return finish_job(job, kProgram, outcome);
  });
  state.reset();
  return status;
}

}  // extern "C"
