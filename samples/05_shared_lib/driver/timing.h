/* Times the work as the slowest rank sees it. */
#ifndef TIMING_H
#define TIMING_H

#include <stdint.h>

#include "job.h"

struct Timing {
  double median;
  double fastest;
  double slowest;
  double mpi_share;   /* The part of all ranks' time spent in MPI, waiting included. */
  uint64_t gpu_bytes; /* In use on this rank's GPU afterwards, CUDA's own included. */
};

typedef uint64_t (*Count)(const struct Job* job);

/* Collective. Adds up all ranks' counts, as often as --repeat says, and keeps the last sum. */
struct Timing measure_sum(const struct Job* job, Count count, uint64_t* sum);

#endif
