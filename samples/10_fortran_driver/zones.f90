! Divides the square into one zone for each rank, with about as many points in each.
!
! The ranks grow the top of the tree together, until its cells are light enough to be dealt out
! evenly, in Z order. They split only cells that the whole tree splits, so no leaf is cut in two.
module zones
  use bridge
  use world, only: rank, ranks, add_up
  implicit none
  private
  public :: whole_square, find_zones

  integer, parameter :: cells_per_rank = 8 ! At least, where the points allow.

  ! The cells that cover the square, in Z order, the empty ones included.
  type :: top_t
    integer, allocatable :: depths(:)
    integer, allocatable :: counts(:) ! Of all ranks' points.
  end type

contains

  pure type(zone_t) function whole_square(problem)
    type(problem_t), intent(in) :: problem

    whole_square = zone_t(0, 4_c_int64_t**problem%max_depth)
  end function

  ! Collective. Gives this rank's zone, and for each of its points the rank in whose zone it is.
  subroutine find_zones(problem, points, zone, owners)
    type(problem_t), intent(in) :: problem
    type(point_t), intent(in) :: points(:)
    type(zone_t), intent(out) :: zone
    integer, allocatable, intent(out) :: owners(:)
    type(top_t) :: top
    integer, allocatable :: homes(:), cell_owners(:)
    integer(c_int64_t), allocatable :: areas(:)
    integer :: light, depth

    top = top_t(depths=[0], counts=[problem%points])
    allocate (homes(size(points)), source=1)
    light = max(problem%leaf_size, problem%points / (cells_per_rank * ranks))
    do depth = 0, problem%max_depth - 1
      if (all(top%counts <= light)) exit
      call split(top, top%counts > light, depth, points, homes)
    end do

    allocate (cell_owners, source=deal(top%counts))
    owners = cell_owners(homes)
    allocate (areas, source=4_c_int64_t**(problem%max_depth - top%depths))
    zone = zone_t(sum(areas, mask=cell_owners < rank), sum(areas, mask=cell_owners <= rank))
  end subroutine

  ! Collective. Replaces each heavy cell, which is at `depth`, with its quadrants. `homes` holds the
  ! cell of each point.
  subroutine split(top, heavy, depth, points, homes)
    type(top_t), intent(inout) :: top
    logical, intent(in) :: heavy(:)
    integer, intent(in) :: depth
    type(point_t), intent(in) :: points(:)
    integer, intent(inout) :: homes(:)
    integer, allocatable :: depths(:), counts(:)
    integer :: new_index(size(heavy)), cell, last, i

    allocate (depths(size(heavy) + 3 * count(heavy)))
    last = 0
    do cell = 1, size(heavy)
      new_index(cell) = last + 1
      last = last + merge(4, 1, heavy(cell))
      depths(new_index(cell):last) = top%depths(cell) + merge(1, 0, heavy(cell))
    end do

    allocate (counts(size(depths)), source=0)
    do i = 1, size(points)
      cell = homes(i)
      homes(i) = new_index(cell) + merge(quadrant_of(points(i), depth), 0, heavy(cell))
      counts(homes(i)) = counts(homes(i)) + 1
    end do
    call add_up(counts)
    top = top_t(depths, counts)
  end subroutine

  ! As in quadtree.hpp: 1 for the right half of the point's cell, plus 2 for the upper.
  pure integer function quadrant_of(point, depth)
    type(point_t), intent(in) :: point
    integer, intent(in) :: depth
    real(c_float) :: lines

    lines = real(shiftl(2, depth), c_float)
    quadrant_of = iand(int(point%x * lines), 1) + 2 * iand(int(point%y * lines), 1)
  end function

  ! Each cell goes to the rank that would get its middle point if the points were shared evenly.
  pure function deal(counts) result(owners)
    integer, intent(in) :: counts(:)
    integer :: owners(size(counts)), cell
    integer(c_int64_t) :: before, total

    total = sum(counts)
    before = 0
    do cell = 1, size(counts)
      owners(cell) = min(int((before + counts(cell) / 2) * ranks / total), ranks - 1)
      before = before + counts(cell)
    end do
  end function
end module
