// Times a sample's work as its slowest rank sees it.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "errors.hpp"
#include "job.hpp"

struct Timing {
  double median = 0;
  double fastest = 0;
  double slowest = 0;
  double mpi_share = 0;       // The part of all ranks' time spent in MPI, waiting included.
  std::size_t gpu_bytes = 0;  // In use on this rank's GPU afterwards, CUDA's own included.
};

// Collective. Runs `reset`, which is not timed, and then `work`, as often as --repeat says. The
// last run's result is left in place to be verified.
template <typename Reset, typename Work>
Timing measure(Job& job, const Reset& reset, const Work& work) {
  double in_mpi = 0;
  double in_all = 0;
  const auto wait_for_gpu = [&] {
    if (job.on_gpu()) CUDA_CHECK(cudaDeviceSynchronize());
  };
  const auto run_once = [&] {
    reset();
    wait_for_gpu();
    MPI_Barrier(MPI_COMM_WORLD);
    const double mpi_before = job.mpi_seconds();
    const double start = MPI_Wtime();
    work();
    wait_for_gpu();
    const std::vector<double> times = job.all_gather(MPI_Wtime() - start);
    in_all += MPI_Wtime() - start;
    in_mpi += job.mpi_seconds() - mpi_before;
    return *std::max_element(times.begin(), times.end());
  };

  // A GPU's first run also loads the kernels, so it is only a warm-up, unless it was a long one.
  constexpr double kLongRunSeconds = 2;
  std::vector<double> times{run_once()};
  if (job.on_gpu() && (job.settings.repeat > 1 || times[0] < kLongRunSeconds)) {
    times.clear();
    in_mpi = in_all = 0;
  }
  while (static_cast<int>(times.size()) < job.settings.repeat) times.push_back(run_once());

  std::sort(times.begin(), times.end());
  std::size_t free = 0;
  std::size_t total = 0;
  if (job.on_gpu()) CUDA_CHECK(cudaMemGetInfo(&free, &total));
  return {times[times.size() / 2], times.front(), times.back(), job.sum(in_mpi) / job.sum(in_all),
          total - free};
}
