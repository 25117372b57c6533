// Sums ragged rows. This file holds both kernel launches and MPI calls, so nvcc must compile it,
// and must be told where MPI is.

#include <mpi.h>

#include "common/device_array.hpp"
#include "common/memory.hpp"
#include "common/program.hpp"
#include "common/progress.hpp"
#include "common/variant.hpp"
#include "kernels.cuh"
#include "rows.hpp"

namespace {

struct Settings {
  std::int64_t rows = 1 << 16;
  Lengths lengths = Lengths::zipf;
  std::uint64_t seed = 1;
  Variant variant = Variant::tuned;
};

Timing sum_on_gpu(Job& job, Variant variant, const Rows& rows, std::vector<float>& result) {
  const DeviceArray<std::int64_t> offsets(rows.offsets);
  const DeviceArray<float> values(rows.values);
  DeviceArray<float> sums(rows.count());
  const DeviceRows on_gpu{rows.count(), offsets.data(), values.data(), sums.data()};

  const DeviceArray<Tile> tiles(TileQueues::capacity(rows.offsets.back()));
  DeviceArray<TileQueues::Counters> counters(kGroups);
  counters.fill_bytes(0);
  const DeviceArray<char> scratch(flat_scratch_bytes(on_gpu));
  const int blocks =
      variant == Variant::tuned ? tuned_blocks() : static_cast<int>(rows.count() / kThreads + 1);
  const LaunchMonitor monitor;

  const auto fill_with_nan = [&] { sums.fill_bytes(0xff); };
  const Timing timing = measure(job, fill_with_nan, [&] {
    if (variant == Variant::tuned) {
      tuned_parent<<<blocks, kThreads>>>(on_gpu, {tiles.data(), counters.data()}, monitor.log());
    } else if (variant == Variant::plain) {
      plain_parent<<<blocks, kThreads>>>(on_gpu, monitor.log());
    } else {
      flat_sums(on_gpu, scratch.data(), scratch.size());
    }
    monitor.wait();
  });
  result = sums.download();
  return timing;
}

Outcome solve(Job& job, const Settings& settings) {
  const double offset_bytes = 8.0 * settings.rows;
  const double my_bytes =
      (4.1 * expected_values(settings.rows, settings.lengths) + 2 * offset_bytes) / job.ranks();
  require_memory(job, "--rows " + std::to_string(settings.rows), my_bytes + offset_bytes, my_bytes);

  const Progress progress(job, "summing rows");
  const Offsets offsets = make_offsets(settings.rows, settings.lengths, settings.seed);
  const Rows rows =
      make_rows(offsets, rows_of_rank(offsets, job.rank(), job.ranks()), settings.seed);

  Outcome outcome;
  std::vector<float> sums;
  const auto on_cpu = [&] { sums = sum_on_cpu(rows); };
  outcome.timing =
      job.on_gpu() ? sum_on_gpu(job, settings.variant, rows, sums) : measure(job, [] {}, on_cpu);

  double sum = std::accumulate(sums.begin(), sums.end(), 0.0);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  const std::int64_t summed = job.sum(rows.count());
  const std::int64_t wrong = job.sum(count_wrong_sums(rows, sums));

  outcome.verified = wrong == 0 && summed == settings.rows;
  outcome.result.add("rows", summed).add("values", job.sum(rows.offsets.back())).add("sum", sum);
  if (wrong > 0) outcome.result.add("wrong_rows", wrong);
  return outcome;
}

}  // namespace

int main(int argc, char** argv) {
  Settings settings;
  Options options("reduce", "Sums rows of very different lengths.");
  options.number("rows", settings.rows, 1, 1 << 30, "how many rows");
  options.choice("lengths", settings.lengths, "uniform|zipf", "how the row lengths are spread");
  options.number("seed", settings.seed, 0, UINT64_MAX, "of the lengths and values");
  add_variant_option(options, settings.variant);
  return run_program(argc, argv, options, [&](Job& job) { return solve(job, settings); });
}
