#!/usr/bin/env bats

load helpers
load standins/path
load literal

HALO=$BATS_FILE_TMPDIR/built/halo
STRICT=(ARCH="$GPU_ARCH" CXXFLAGS="$STRICT_HOST" NVCCFLAGS="$STRICT_NVCC")

setup_file() { enter_copy "$BATS_FILE_TMPDIR/built" && make "${STRICT[@]}"; }

enter_built_copy() { cp -a "$BATS_FILE_TMPDIR/built" "$BATS_TEST_TMPDIR" && cd "$BATS_TEST_TMPDIR/built" || return; }

assert_right_heat() { assert_good && assert_says 'heat 818718208 after 40 steps, 0 wrong cells'; }

# fails_with FILE SED-SCRIPT
fails_with() {
  enter_built_copy
  mutate "$@"
  make "${STRICT[@]}"
  on_ranks 3 ./halo
  assert_failed
}

@test "halo gives the same heat on any number of ranks" {
  for ranks in 1 2 3 7; do
    on_ranks $ranks "$HALO"
    assert_right_heat
    assert_says "rank $((ranks - 1)) of $ranks on "
  done
}

@test "halo keeps the programs' contract" {
  keeps_contract "$HALO"
  fails_on_old_driver "$HALO"
}

@test "halo has the same test of device pointers as the other samples" {
  cmp "$ROOT"/{common,samples/11_cuda_aware_mpi}/device_pointers.hpp
}

# The pretended GPU runs no kernel, so halo makes all its exchanges and then fails, but cannot crash.
assert_exchanges_by() {
  assert_status 1 && assert_says 'after 40 steps' && assert_equal "$(field exchange)" "$1"
}

@test "halo gives MPI device pointers on evidence, or on the user's word" {
  build_standin pretend_gpus
  while IFS=: read -r machine wanted path; do
    pretend "$machine" 2 "$HALO" --exchange "$wanted"
    assert_exchanges_by "$path"
  done <<'END'
claims aware:auto:device
claims aware:host:host
claims aware hidden:auto:host
aware:auto:host
aware:device:device
END
  CUDA_VISIBLE_DEVICES='' on_ranks 2 "$HALO" --exchange device
  assert_refused '--exchange device needs GPUs'
}

@test "halo goes by Cray's switch" {
  build_standin pretend_gpus
  enter_built_copy
  make "${STRICT[@]}" CPPFLAGS=-DCRAY_MPICH_VERSION=8
  MPICH_GPU_SUPPORT_ENABLED=1 pretend aware 2 ./halo
  assert_exchanges_by device
  MPICH_GPU_SUPPORT_ENABLED=0 pretend aware 2 ./halo
  assert_exchanges_by host
}

@test "halo takes its GPU before MPI_Init" {
  build_standin four_gpus
  on_ranks 2 env LD_PRELOAD="$BATS_FILE_TMPDIR/four_gpus.so" "$HALO"
  assert_equal "$(cut -d ' ' -f 1,4 <<<"$output" | sort | paste -s -d ,)" '0 0,1 1'
}

@test "halo fails when its halos go to the wrong neighbours" {
  fails_with main.cpp 's/(strip, above(job), \(.*\), below(job))/(strip, below(job), \1, above(job))/'
}

@test "halo fails when its strips leave rows out" {
  fails_with main.cpp 's|(job.rank + 1) \* kTileRows / job.ranks|(& - 1)|'
}

@test "halo fails when the stencil is wrong" {
  fails_with stencil.hpp 's/cell\[-kWidth\]/cell[0]/'
}

@test "halo fails when a child's launch does" {
  needs_gpu
  fails_with stencil.cu 's/dim3(kTile, kTile)/dim3(kTile, 100)/'
  assert_says invalid
}

@test "halo's README: it launches with a CUDA-aware Open MPI" {
  use openmpi-5
  unset OMPI_MCA_pml OMPI_MCA_btl
  enter_copy
  run --separate-stderr paste_block 2 README.md
  assert_right_heat
  has_gpu || skip 'it ran on the CPU: device pointers need a GPU'
  assert_equal "$(field exchange)" device
}

@test "halo builds for Kepler with CUDA 11.8, GCC 8, MPICH and GNU Make 4.2" {
  use cuda-11.8 mpich make-4.2 gcc-8
  enter_copy
  run --separate-stderr make run ARCH=35 NVCCFLAGS="-ccbin $(type -P g++)"
  assert_right_heat
}

@test "halo's Makefile links Cray's transport layer, does what the README shows, rebuilds and cleans" {
  enter_built_copy
  makefile_behaves 'ARCH CPPFLAGS' "${STRICT[@]}"
  PE_MPICH_GTL_DIR_nvidia90=-L/gtl PE_MPICH_GTL_LIBS_nvidia90=-lmpi_gtl_cuda run make -n ARCH=90
  assert_says 'dlink.o -L/gtl -lmpi_gtl_cuda '
}
