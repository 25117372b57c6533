/* What the program prints, for people or as JSON. */
#ifndef REPORT_H
#define REPORT_H

#include <stdbool.h>
#include <stdint.h>

#include "job.h"
#include "timing.h"

struct Outcome {
  uint64_t solutions;
  bool verified;
  struct Timing timing;
};

/* Collective. The root lists every rank's host and device. */
void print_seats(const struct Job* job);

void print_outcome(const struct Job* job, const struct Outcome* outcome);

/* The verdict of a run that ended with no result. */
void print_failure(const struct Job* job);

#endif
