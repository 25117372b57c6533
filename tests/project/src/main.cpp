#include <mpi.h>

#include <cstdio>

#include "project.h"

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (rank == 0) {
    std::printf("ranks=%d c=%d c++=%d cuda=%d gpu=%d\n", ranks, scale_in_c(), SCALE,
                scale_in_cuda(), run_kernels());
  }
  MPI_Finalize();
}
