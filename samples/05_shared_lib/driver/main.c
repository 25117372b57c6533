/* Counts N-Queens solutions with libdfs. Plain C and MPI: nothing here knows of CUDA. */

#include <mpi.h>
#include <stdlib.h>

#include "dfs.h"
#include "job.h"
#include "options.h"
#include "progress.h"
#include "report.h"
#include "timing.h"
#include "verify.h"

/* Larger boards take many seconds, and are counted in slices so that progress can be shown. */
enum { QUICK_ON_CPU = 16, QUICK_ON_GPU = 21, SLICES = 100 };

/* The library cuts the work into even parts, so ranks need not talk until they add up. */
static uint64_t count_my_share(const struct Job* job) {
  const struct Options* options = &job->options;
  const int slices = options->n <= (on_gpu(job) ? QUICK_ON_GPU : QUICK_ON_CPU) ? 1 : SLICES;
  const int parts = slices * job->ranks;

  uint64_t solutions = 0;
  for (int part = job->rank; part < parts; part += job->ranks) {
    uint64_t found = 0;
    set_progress(100 * part / parts);
    abort_unless_ok(
        job, dfs_count_queens(job->solver, options->variant, options->n, part, parts, &found));
    solutions += found;
  }
  return solutions;
}

static int solve(struct Job* job) {
  const bool root = job->rank == 0;
  take_seats(job);
  if (!job->options.json) print_seats(job);

  struct Outcome outcome = {0};
  if (root) start_progress();
  outcome.timing = measure_sum(job, count_my_share, &outcome.solutions);
  if (root) stop_progress();

  outcome.verified = is_right_count(job->options.n, outcome.solutions);
  if (root) print_outcome(job, &outcome);
  dfs_close(job->solver);
  return outcome.verified ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char** argv) {
  struct Job job = {.seat.gpu = DFS_CPU};
  int threading = 0; /* The thread that shows progress never calls MPI. */
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &job.ranks);

  stop_together_on(&job, parse_options(argc, argv, &job.options), EXIT_BAD_USAGE);
  int status = EXIT_SUCCESS;
  if (!job.options.help) {
    status = solve(&job);
  } else if (job.rank == 0) {
    print_help();
  }
  MPI_Finalize();
  return status;
}
