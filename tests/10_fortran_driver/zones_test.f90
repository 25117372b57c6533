! Seeded properties of the Fortran side: the zones tile the square, every point arrives in its
! zone, and no rank is overloaded. It stops with the name of the first one that does not hold.

! Stands in for the one C++ function that these modules call.
subroutine ignore_mpi_seconds(seconds) bind(C, name="bridge_count_mpi_seconds")
  use, intrinsic :: iso_c_binding
  real(c_double), value :: seconds

  if (seconds < 0) error stop "time runs forwards"
end subroutine

program zones_test
  use mpi_f08
  use bridge
  use world
  use zones
  implicit none
  integer, parameter :: max_depth = 20, shares(*) = [1, 2, 7, 100, 5000]
  integer :: seed_size, share, skew, i

  call join_world()
  call random_seed(size=seed_size)
  call random_seed(put=[(1000 * rank + i, i=1, seed_size)])
  do share = 1, size(shares)
    do skew = 1, 3
      call try(random_points(shares(share), skew), leaf_size=1)
      call try(random_points(shares(share), skew), leaf_size=16)
    end do
  end do
  if (rank == 0) print "(a)", "all hold"
  call MPI_Finalize()

contains

  ! A greater skew crowds them towards one corner.
  function random_points(count, skew) result(points)
    integer, intent(in) :: count, skew
    type(point_t) :: points(count)

    call random_number(points%x)
    call random_number(points%y)
    points%x = points%x**skew
    points%y = points%y**skew
  end function

  elemental integer(c_int64_t) function z_index(point)
    type(point_t), intent(in) :: point
    integer :: bit

    z_index = 0
    do bit = 0, max_depth - 1
      if (btest(int(point%x * 2.0**max_depth), bit)) z_index = ibset(z_index, 2 * bit)
      if (btest(int(point%y * 2.0**max_depth), bit)) z_index = ibset(z_index, 2 * bit + 1)
    end do
  end function

  subroutine try(input, leaf_size)
    type(point_t), intent(in) :: input(:)
    integer, intent(in) :: leaf_size
    type(point_t), allocatable :: points(:)
    integer, allocatable :: owners(:)
    type(zone_t) :: zone
    integer(c_int64_t) :: ends(0:ranks)
    integer :: arrived(1)

    allocate (points, source=input)
    call find_zones(problem_t(ranks * size(input), leaf_size, max_depth), points, zone, owners)
    call exchange(points, owners)

    ends = 0
    call MPI_Allgather(zone%end, 1, MPI_INTEGER8, ends(1:), 1, MPI_INTEGER8, MPI_COMM_WORLD)
    arrived = size(points)
    call add_up(arrived)
    if (zone%begin /= ends(rank)) error stop "each zone starts where the last one ends"
    if (ends(ranks) /= 4_c_int64_t**max_depth) error stop "the zones cover the square"
    if (arrived(1) /= ranks * size(input)) error stop "every point arrives"
    if (any(z_index(points) < zone%begin .or. z_index(points) >= zone%end)) error stop "in its zone"
    if (size(points) > size(input) + max(leaf_size, size(input) / 8)) error stop "balance"
  end subroutine
end program
