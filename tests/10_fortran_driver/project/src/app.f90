! With tests/project, a stranger's Fortran program. Each file sorts before the one that it needs,
! and says so in another way.
program app
  use mpi_f08
  use, non_intrinsic :: bindings, only: scale_in_c, scale_in_cuda, run_kernels
  use iso_fortran_env, only: output_unit; use shapes, only: corners
  implicit none
  integer :: rank, ranks

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  if (rank == 0) then
    write (output_unit, "(*(g0))") "ranks=", ranks, " c=", scale_in_c(), " cuda=", scale_in_cuda(), &
      " corners=", corners(), " gpu=", run_kernels()
  end if
  call MPI_Finalize()
end program
