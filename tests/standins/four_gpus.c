/* Preloaded into a sample, this stands in for a host with four GPUs. It reports the one that
   each rank takes, and ends the program there: no kernel could run on it. */

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(readability-identifier-naming): the CUDA runtime's names */

int cudaDriverGetVersion(int* version) {
  *version = 13000;
  return 0;
}

int cudaGetDeviceCount(int* count) {
  *count = 4;
  return 0;
}

int cudaSetDevice(int gpu) {
  char host[MPI_MAX_PROCESSOR_NAME];
  int length = 0;
  int rank = 0;
  MPI_Get_processor_name(host, &length);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  printf("%d %s %d\n", rank, host, gpu);
  fflush(stdout);
  MPI_Finalize();
  exit(0);
}

/* NOLINTEND(readability-identifier-naming) */
