#include "timing.h"

#include <stdlib.h>

/* A GPU's first run also loads the kernels, so it is only a warm-up, unless it was a long one. */
enum { LONG_RUN_SECONDS = 2 };

/* One run, over all ranks. */
struct Run {
  uint64_t sum;
  double seconds;
  double rank_seconds;
  double mpi_seconds;
};

static double reduce(double value, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return value;
}

static struct Run run_once(const struct Job* job, Count count) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  struct Run run = {.sum = count(job)};
  const double counted = MPI_Wtime();
  MPI_Allreduce(MPI_IN_PLACE, &run.sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  const double end = MPI_Wtime();

  run.seconds = reduce(end - start, MPI_MAX);
  run.rank_seconds = reduce(end - start, MPI_SUM);
  run.mpi_seconds = reduce(end - counted, MPI_SUM);
  return run;
}

static int by_seconds(const void* a, const void* b) {
  const double difference = ((const struct Run*)a)->seconds - ((const struct Run*)b)->seconds;
  return (difference > 0) - (difference < 0);
}

static struct Timing summarise(struct Run* runs, int size) {
  double in_mpi = 0;
  double in_all = 0;
  for (int i = 0; i < size; ++i) {
    in_mpi += runs[i].mpi_seconds;
    in_all += runs[i].rank_seconds;
  }
  qsort(runs, size, sizeof *runs, by_seconds);
  return (struct Timing){.median = runs[size / 2].seconds,
                         .fastest = runs[0].seconds,
                         .slowest = runs[size - 1].seconds,
                         .mpi_share = in_mpi / in_all};
}

struct Timing measure_sum(const struct Job* job, Count count, uint64_t* sum) {
  const int repeat = job->options.repeat;
  struct Run runs[MAX_REPEAT];
  runs[0] = run_once(job, count);
  const bool warm_up = on_gpu(job) && (repeat > 1 || runs[0].seconds < LONG_RUN_SECONDS);
  for (int i = warm_up ? 0 : 1; i < repeat; ++i) runs[i] = run_once(job, count);
  *sum = runs[repeat - 1].sum;

  struct Timing timing = summarise(runs, repeat);
  abort_unless_ok(job, dfs_device_bytes(job->solver, &timing.gpu_bytes));
  return timing;
}
