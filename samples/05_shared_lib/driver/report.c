#include "report.h"

#include <inttypes.h>
#include <stdio.h>

static const char* verdict(const struct Job* job, const struct Outcome* outcome) {
  if (!outcome->verified) return "FAIL";
  return on_gpu(job) ? "PASS" : "CPU-ONLY";
}

static void print_json_string(const char* text) {
  putchar('"');
  for (; *text != '\0'; ++text) {
    const unsigned char c = *text;
    if (c < ' ' || c == '"' || c == '\\') {
      printf("\\u%04x", c);
    } else {
      putchar(c);
    }
  }
  putchar('"');
}

/* Leaves the object open, for the result. */
static void begin_json(const struct Job* job, const char* verdict, double seconds) {
  printf("{\"sample\": \"nqueens\", \"backend\": \"%s\", \"ranks\": %d, ",
         on_gpu(job) ? "gpu" : "cpu", job->ranks);
  printf("\"verdict\": \"%s\", \"seconds\": %.15g, ", verdict, seconds);
}

static void print_json(const struct Job* job, const struct Outcome* outcome) {
  const struct Timing* timing = &outcome->timing;
  begin_json(job, verdict(job, outcome), timing->median);
  printf("\"result\": {\"solutions\": %" PRIu64 "}", outcome->solutions);
  if (job->options.repeat > 1) {
    printf(", \"timing\": {\"device\": ");
    print_json_string(job->seat.device);
    printf(", \"runs\": %d, \"fastest\": %.15g, \"slowest\": %.15g", job->options.repeat,
           timing->fastest, timing->slowest);
    printf(", \"mpi_share\": %.15g, \"gpu_bytes\": %" PRIu64 "}", timing->mpi_share,
           timing->gpu_bytes);
  }
  puts("}");
}

static void print_text(const struct Job* job, const struct Outcome* outcome) {
  const struct Timing* timing = &outcome->timing;
  printf("solutions: %" PRIu64 "\nseconds: %f\n", outcome->solutions, timing->median);
  if (job->options.repeat > 1) {
    printf("device: ");
    print_json_string(job->seat.device);
    printf("\nruns: %d\nfastest: %.15g\nslowest: %.15g\n", job->options.repeat, timing->fastest,
           timing->slowest);
    printf("mpi_share: %.15g\ngpu_bytes: %" PRIu64 "\n", timing->mpi_share, timing->gpu_bytes);
  }
  if (!on_gpu(job)) puts("no kernel ran: the ranks used the CPU reference");
  puts(verdict(job, outcome));
}

/* These all flush at once, since a job may be aborted at any time. */

void print_seats(const struct Job* job) {
  struct Seat seat = job->seat;
  if (job->rank != 0) {
    MPI_Send(&seat, sizeof seat, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    return;
  }
  for (int rank = 0; rank < job->ranks; ++rank) {
    if (rank > 0)
      MPI_Recv(&seat, sizeof seat, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("rank %d of %d on %s: ", rank, job->ranks, seat.host);
    if (seat.gpu != DFS_CPU) printf("GPU %d, ", seat.gpu);
    puts(seat.device);
  }
  fflush(stdout);
}

void print_outcome(const struct Job* job, const struct Outcome* outcome) {
  if (job->options.json) {
    print_json(job, outcome);
  } else {
    print_text(job, outcome);
  }
  fflush(stdout);
}

void print_failure(const struct Job* job) {
  if (job->options.json) {
    begin_json(job, "FAIL", 0);
    puts("\"result\": {}}");
  } else {
    puts("FAIL");
  }
  fflush(stdout);
}
