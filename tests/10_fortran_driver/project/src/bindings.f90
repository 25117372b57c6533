module bindings ! The functions of project.h.
  use, intrinsic :: iso_c_binding
  implicit none

  abstract interface
    integer(c_int) function answer() bind(C)
      import
    end function
  end interface

  procedure(answer), bind(C) :: scale_in_c, scale_in_cuda, run_kernels
end module bindings
