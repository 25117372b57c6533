/* One rank's part in a run: its device, and the ways that a run ends early. */
#ifndef JOB_H
#define JOB_H

#include <mpi.h>
#include <stdbool.h>

#include "dfs.h"
#include "options.h"

enum { EXIT_BAD_USAGE = 2 };

struct Seat {
  char host[MPI_MAX_PROCESSOR_NAME];
  char device[256];
  int gpu; /* Or DFS_CPU. */
};

struct Job {
  int rank;
  int ranks;
  struct Options options;
  struct Seat seat;
  dfs_solver* solver;
};

static inline bool on_gpu(const struct Job* job) {
  return job->seat.gpu != DFS_CPU;
}

/* Collective. If any rank has an error, the root reports the first, and all exit with `status`. */
void stop_together_on(const struct Job* job, const char* error, int status);

/* For a call that can fail on this rank alone, while others wait for it. Ends the job if it did. */
void abort_unless_ok(const struct Job* job, dfs_status status);

/* Collective. Opens a solver on each rank's GPU, or on the CPU for all of them. */
void take_seats(struct Job* job);

#endif
