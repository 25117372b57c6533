! The messages between the ranks. They go through host memory, so any MPI serves.
module world
  use mpi_f08
  use bridge
  implicit none
  private
  public :: rank, ranks, join_world, add_up, exchange, gather

  integer, protected :: rank, ranks

contains

  subroutine join_world()
    integer :: threading

    call MPI_Init_thread(MPI_THREAD_FUNNELED, threading) ! C++'s helper threads never call MPI.
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  end subroutine

  ! Replaces each count with its sum over the ranks.
  subroutine add_up(counts)
    integer, contiguous, intent(inout) :: counts(:)
    real(c_double) :: start

    start = MPI_Wtime()
    call MPI_Allreduce(MPI_IN_PLACE, counts, size(counts), MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
    call count_mpi_seconds(MPI_Wtime() - start)
  end subroutine

  ! Sends each point to the rank that owns it, and replaces `points` with what this rank is sent.
  subroutine exchange(points, owners)
    type(point_t), allocatable, intent(inout) :: points(:)
    integer, intent(in) :: owners(:)
    type(point_t), allocatable :: outgoing(:)
    integer :: sent(0:ranks - 1), received(0:ranks - 1)
    type(MPI_Datatype) :: point_type
    real(c_double) :: start

    call group_by_owner(points, owners, outgoing, sent)
    deallocate (points)

    start = MPI_Wtime()
    call MPI_Alltoall(sent, 1, MPI_INTEGER, received, 1, MPI_INTEGER, MPI_COMM_WORLD)
    allocate (points(sum(received)))
    point_type = type_of_size(c_sizeof(point_t(0, 0)))
    call MPI_Alltoallv(outgoing, sent, offsets(sent), point_type, &
                       points, received, offsets(received), point_type, MPI_COMM_WORLD)
    call MPI_Type_free(point_type)
    call count_mpi_seconds(MPI_Wtime() - start)
  end subroutine

  ! On rank 0, all ranks' cells in rank order. On the others, none.
  subroutine gather(mine, gathered)
    type(cell_t), contiguous, intent(in) :: mine(:)
    type(cell_t), allocatable, intent(out) :: gathered(:)
    integer :: counts(ranks)
    type(MPI_Datatype) :: cell_type

    call MPI_Allgather(size(mine), 1, MPI_INTEGER, counts, 1, MPI_INTEGER, MPI_COMM_WORLD)
    allocate (gathered(merge(sum(counts), 0, rank == 0)))
    cell_type = type_of_size(c_sizeof(cell_t(0, 0, 0, 0, 0)))
    call MPI_Gatherv(mine, size(mine), cell_type, &
                     gathered, counts, offsets(counts), cell_type, 0, MPI_COMM_WORLD)
    call MPI_Type_free(cell_type)
  end subroutine

  subroutine group_by_owner(points, owners, grouped, counts)
    type(point_t), intent(in) :: points(:)
    integer, intent(in) :: owners(:)
    type(point_t), allocatable, intent(out) :: grouped(:)
    integer, intent(out) :: counts(0:ranks - 1)
    integer :: filled(0:ranks - 1), i

    counts = 0
    do i = 1, size(points)
      counts(owners(i)) = counts(owners(i)) + 1
    end do

    allocate (grouped(size(points)))
    filled = offsets(counts)
    do i = 1, size(points)
      filled(owners(i)) = filled(owners(i)) + 1
      grouped(filled(owners(i))) = points(i)
    end do
  end subroutine

  ! How many items come before each rank's.
  pure function offsets(counts)
    integer, intent(in) :: counts(:)
    integer :: offsets(size(counts)), i

    offsets(1) = 0
    do i = 2, size(counts)
      offsets(i) = offsets(i - 1) + counts(i - 1)
    end do
  end function

  ! With this, MPI counts items and not bytes, of which there may be more than an integer holds.
  function type_of_size(bytes) result(datatype)
    integer(c_size_t), intent(in) :: bytes
    type(MPI_Datatype) :: datatype

    call MPI_Type_contiguous(int(bytes), MPI_BYTE, datatype)
    call MPI_Type_commit(datatype)
  end function
end module
