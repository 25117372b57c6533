! The C++ and CUDA side of the program, as Fortran sees it: the functions of bridge.cpp.
!
! No tool compares the two files. C takes a number by value only if it says `value` here, and takes
! an array as a bare pointer, so its size travels separately. A call that fails reports the error
! and ends the job, so there is no status to test.
module bridge
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(C) :: point_t
    real(c_float) :: x, y
  end type

  type, bind(C) :: cell_t
    integer(c_int) :: column, row, depth, first, count
  end type

  ! A stretch of the Z order, counted from 0 in cells of the deepest level. `end` is just past it.
  type, bind(C) :: zone_t
    integer(c_int64_t) :: begin, end
  end type

  type, bind(C) :: problem_t
    integer(c_int) :: points, leaf_size, max_depth
  end type

  type, bind(C) :: summary_t
    integer(c_int) :: points, leaves, depth
    logical(c_bool) :: verified
  end type

  abstract interface
    subroutine step() bind(C)
    end subroutine
  end interface

  interface
    subroutine add_argument(text, length) bind(C, name="bridge_add_argument")
      import
      character(kind=c_char), intent(in) :: text(*)
      integer(c_int), value :: length
    end subroutine

    ! Collective. Reads the arguments and binds the GPUs. After --help, it ends the job.
    subroutine start_job(problem) bind(C, name="bridge_start_job")
      import
      type(problem_t), intent(out) :: problem
    end subroutine

    ! The input's points from number `first` on, counting from 0.
    subroutine generate_points(first, count, points, checksum) &
        bind(C, name="bridge_generate_points")
      import
      integer(c_int), value :: first, count
      type(point_t), intent(out) :: points(count)
      integer(c_int64_t), intent(out) :: checksum
    end subroutine

    ! Copies points to the GPU, in place of those that were there.
    subroutine put_points(count, points) bind(C, name="bridge_put_points")
      import
      integer(c_int), value :: count
      type(point_t), intent(in) :: points(count)
    end subroutine

    ! Copies them back.
    subroutine get_points(points) bind(C, name="bridge_get_points")
      import
      type(point_t), intent(out) :: points(*)
    end subroutine

    ! Runs the kernels on the GPU's points, which must be all the points of the zone.
    subroutine build_tree(zone) bind(C, name="bridge_build_tree")
      import
      type(zone_t), intent(in) :: zone
    end subroutine

    ! Collective. Calls back `reset` and then `work`, as often as --repeat says, and times `work`.
    subroutine measure(reset, work) bind(C, name="bridge_measure")
      import
      procedure(step) :: reset, work
    end subroutine

    subroutine count_mpi_seconds(seconds) bind(C, name="bridge_count_mpi_seconds")
      import
      real(c_double), value :: seconds
    end subroutine

    ! Fetches this rank's part of the tree, and checks that its points are in the right leaves.
    subroutine examine_tree(mine, checksum) bind(C, name="bridge_examine_tree")
      import
      type(summary_t), intent(out) :: mine
      integer(c_int64_t), intent(out) :: checksum
    end subroutine

    ! The leaves of that part.
    subroutine get_leaves(leaves) bind(C, name="bridge_get_leaves")
      import
      type(cell_t), intent(out) :: leaves(*)
    end subroutine

    ! Collective. Rank 0 checks all ranks' leaves, draws them if asked to, and prints the verdict.
    function finish_job(whole, count, leaves) result(status) bind(C, name="bridge_finish_job")
      import
      type(summary_t), intent(in) :: whole
      integer(c_int), value :: count
      type(cell_t), intent(in) :: leaves(count)
      integer(c_int) :: status
    end function

    ! C's own exit. Fortran's `stop 1` would print a line after the verdict.
    subroutine exit_with(status) bind(C, name="exit")
      import
      integer(c_int), value :: status
    end subroutine
  end interface
end module
