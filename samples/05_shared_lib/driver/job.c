#include "job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "report.h"

_Noreturn static void leave(const struct Job* job, int status) {
  dfs_close(job->solver);
  MPI_Finalize();
  exit(status);
}

void stop_together_on(const struct Job* job, const char* error, int status) {
  int first = error ? job->rank : job->ranks;
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (first == job->ranks) return;

  char text[MAX_MESSAGE] = "";
  if (error) snprintf(text, sizeof text, "%s", error);
  MPI_Bcast(text, sizeof text, MPI_CHAR, first, MPI_COMM_WORLD);
  if (job->rank == 0) {
    fprintf(stderr, "nqueens: %s\n", text);
    if (status == EXIT_FAILURE) print_failure(job);
  }
  leave(job, status);
}

void abort_unless_ok(const struct Job* job, dfs_status status) {
  if (status == DFS_OK) return;
  fprintf(stderr, "nqueens: rank %d: %s\n", job->rank, dfs_last_error());
  print_failure(job);
  if (job->ranks > 1) MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  leave(job, EXIT_FAILURE);
}

/* Started by another MPI's launcher, every process believes that it is rank 0 of 1. The launcher's
 * own variables give that away. The first one set is the innermost launcher's. */
static const char* launcher_error(int ranks) {
  static const char* const NAMES[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
  for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; ++i) {
    const char* started = getenv(NAMES[i]);
    if (!started) continue;
    if (ranks > 1 || strcmp(started, "1") == 0) return NULL;
    return message(
        "rank 0 of 1, although %s is %s: the launcher belongs to another MPI than this program",
        NAMES[i], started);
  }
  return NULL;
}

static int rank_on_host(void) {
  MPI_Comm host;
  int rank = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_rank(host, &rank);
  MPI_Comm_free(&host);
  return rank;
}

/* The ranks of a host take its GPUs in turn, or the entries of --gpu-map in turn. */
static const char* choose_gpu(const struct Options* options, int local_rank, int gpus, int* gpu) {
  if (gpus == 0) return NULL;
  const int mapped = options->gpu_map_size;
  *gpu = mapped > 0 ? options->gpu_map[local_rank % mapped] : local_rank % gpus;
  if (*gpu < gpus) return NULL;
  return message("--gpu-map names GPU %d, but the visible GPUs are 0 to %d", *gpu, gpus - 1);
}

/* Collective. Either all ranks have a GPU, or none has. */
static const char* missing_gpu_error(const struct Job* job) {
  int needed = on_gpu(job) || job->options.device == DEVICE_GPU;
  MPI_Allreduce(MPI_IN_PLACE, &needed, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
  if (on_gpu(job) || !needed) return NULL;
  return message("rank %d on %s has no CUDA driver or device; --device cpu runs without them",
                 job->rank, job->seat.host);
}

static const char* error_of(dfs_status status) {
  return status == DFS_OK ? NULL : dfs_last_error();
}

void take_seats(struct Job* job) {
  stop_together_on(job, launcher_error(job->ranks), EXIT_FAILURE);

  struct Seat* seat = &job->seat;
  int length = 0;
  MPI_Get_processor_name(seat->host, &length);

  int gpus = 0;
  const dfs_status counted = job->options.device == DEVICE_CPU ? DFS_OK : dfs_count_gpus(&gpus);
  stop_together_on(job, error_of(counted), EXIT_FAILURE);
  stop_together_on(job, choose_gpu(&job->options, rank_on_host(), gpus, &seat->gpu),
                   EXIT_BAD_USAGE);
  stop_together_on(job, missing_gpu_error(job), EXIT_FAILURE);
  stop_together_on(job, error_of(dfs_open(seat->gpu, &job->solver)), EXIT_FAILURE);

  const char* name = NULL;
  abort_unless_ok(job, dfs_device_name(job->solver, &name));
  snprintf(seat->device, sizeof seat->device, "%s", name);
}
