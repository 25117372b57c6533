! A Fortran driver. The ranks trade points until each has a zone of the square to itself, and each
! GPU builds that zone's part of one quadtree.

! The work that C++ times, by calling back. A procedure inside the program could be passed to C too,
! but gfortran does that with code on the stack, which linkers warn of and some systems forbid.
module timed_work
  use bridge
  use world, only: ranks, exchange
  use zones, only: whole_square, find_zones
  implicit none

  type(problem_t) :: problem
  type(point_t), allocatable :: input(:) ! This rank's share, from anywhere in the square.

contains

  subroutine load_input() bind(C)
    call put_points(size(input), input)
  end subroutine

  subroutine build() bind(C)
    type(zone_t) :: zone

    zone = whole_square(problem)
    if (ranks > 1) call trade_points(zone)
    call build_tree(zone)
  end subroutine

  subroutine trade_points(zone)
    type(zone_t), intent(out) :: zone
    type(point_t), allocatable :: points(:)
    integer, allocatable :: owners(:)

    allocate (points(size(input)))
    call get_points(points)
    call find_zones(problem, points, zone, owners)
    call exchange(points, owners)
    call put_points(size(points), points)
  end subroutine
end module

program quadtree
  use mpi_f08
  use bridge
  use timed_work, only: problem, input, load_input, build
  use world, only: rank, ranks, join_world, gather
  implicit none

  integer(c_int64_t) :: input_checksum, tree_checksum
  type(summary_t) :: mine, whole
  type(cell_t), allocatable :: my_leaves(:), all_leaves(:)
  integer(c_int) :: status

  call join_world()
  call pass_arguments()
  call start_job(problem)

  allocate (input(share_start(rank + 1) - share_start(rank)))
  call generate_points(share_start(rank), size(input), input, input_checksum)
  call measure(load_input, build)

  call examine_tree(mine, tree_checksum)
  whole = combine(mine, tree_checksum - input_checksum)
  allocate (my_leaves(mine%leaves))
  call get_leaves(my_leaves)
  call gather(my_leaves, all_leaves)

  status = finish_job(whole, size(all_leaves), all_leaves)
  call MPI_Finalize()
  call exit_with(status)

contains

  ! Fortran has no argv, so the arguments cross one at a time.
  subroutine pass_arguments()
    character(:), allocatable :: text
    integer :: i, length

    do i = 0, command_argument_count()
      call get_command_argument(i, length=length)
      text = repeat(" ", length)
      call get_command_argument(i, text)
      call add_argument(text, length)
    end do
  end subroutine

  ! How many points the ranks before `part` generate.
  integer function share_start(part)
    integer, intent(in) :: part

    share_start = int(int(problem%points, c_int64_t) * part / ranks)
  end function

  ! Collective. If no point was lost or changed on its way, the checksums' differences cancel out.
  function combine(part, checksum_difference) result(total)
    type(summary_t), intent(in) :: part
    integer(c_int64_t), intent(in) :: checksum_difference
    type(summary_t) :: total
    integer(c_int64_t) :: difference
    logical :: sound

    call MPI_Allreduce(part%points, total%points, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
    call MPI_Allreduce(part%leaves, total%leaves, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
    call MPI_Allreduce(part%depth, total%depth, 1, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD)
    call MPI_Allreduce(checksum_difference, difference, 1, MPI_INTEGER8, MPI_SUM, MPI_COMM_WORLD)
    call MPI_Allreduce(logical(part%verified), sound, 1, MPI_LOGICAL, MPI_LAND, MPI_COMM_WORLD)
    total%verified = sound .and. total%points == problem%points .and. difference == 0
  end function
end program
