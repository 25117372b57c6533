#!/usr/bin/env bats
# The samples' minimal/ folders, and the pages that show their commands.
# shellcheck disable=SC2016  # Markdown's fences, and variables left for another shell or for Make.

load helpers
load standins/path

setup() {
  # A newcomer's environment: nothing that lets Open MPI run as root, and an ARCH that is not ours.
  unset OMPI_ALLOW_RUN_AS_ROOT{,_CONFIRM} OMPI_MCA_rmaps_base_oversubscribe NP
  export ARCH=x86_64
}

# copy_minimal SAMPLE: enters a fresh copy of that folder alone.
copy_minimal() {
  cd "$(mktemp -d "$BATS_TEST_TMPDIR/a copy.XXXX")" || return
  cp "$ROOT/samples/$1"/minimal/* .
  make -s clean
}

# first_block LANGUAGE PAGE
first_block() { sed -n '/^```'"$1"'$/,/^```$/{/^```$/q; /^```/!p}' "$2"; }

# Sets CUDA_LIB as the main README does.
find_cuda_lib() { eval "$(first_block sh "$ROOT/README.md" | grep ^CUDA_LIB=)"; }

# The pages build for sm_80, whose code an older GPU cannot run.
skip_on_older_gpu() {
  ! has_gpu || nvidia-smi --query-gpu=compute_cap --format=csv | grep -qE '^([89]|[0-9]{2})\.' ||
    skip 'needs no GPU, or one from sm_80 on'
}

does_lto() (
  cd "$BATS_TEST_TMPDIR" &&
    nvcc -arch=sm_80 -dlto -x cu -dc /dev/null -o empty.o && nvcc -arch=sm_80 -dlto -dlink empty.o
) &>/dev/null

has_fortran() { mpifort --version &>/dev/null; }

assert_right_sum() { assert_good && assert_says 'sum 333833500, expected 333833500'; }

# Whatever the pages build is started by sample 01's own rule, with nothing rebuilt.
run_app() {
  run --separate-stderr timeout 120 make -f "$ROOT/samples/01_three_step/minimal/Makefile" -o all run
}

# works SAMPLE: leaves it built.
works() {
  local sources
  copy_minimal "$1"
  touch mine.o
  sources=$(ls)
  run --separate-stderr timeout 120 make run NP=3
  assert_right_sum
  assert_says 'rank 2 of 3 on '
  has_gpu || assert_says 'no kernel ran'
  make -q
  run make -n ARCH=99 # No machine's own.
  assert_says 'sm_99'

  cp -a . ../cleaned
  make -C ../cleaned clean
  assert_equal "$(ls ../cleaned)" "$sources"
}

# notices_faults DRIVER: in a built copy, a number lost between the ranks gives FAIL. So does a
# launch that fails on the device, where there is one.
notices_faults() {
  mutate "$1" '/first = /s/+ 1/+ 2/'
  run --separate-stderr timeout 120 make run
  assert_status 2
  assert_equal "$(verdict)" FAIL
  has_gpu || return 0
  mutate "$(grep -l 'child<<<' ./*.cu)" 's/, 256>>>/, 2048>>>/'
  run --separate-stderr timeout 120 make run
  assert_equal "$(verdict)" FAIL
  assert_says 'invalid'
}

# In a built copy: no device gives CPU-ONLY, but an old driver gives FAIL, even on one rank alone.
tells_drivers_apart() {
  cc -shared -fPIC "$ROOT/tests/fake_driver.c" -ldl -o "$BATS_TEST_TMPDIR/fake.so"
  LD_PRELOAD=$BATS_TEST_TMPDIR/fake.so FAKE_DRIVER=no-device FAKE_ON_RANK='' run_app
  assert_status 0
  assert_equal "$(verdict)" CPU-ONLY
  LD_PRELOAD=$BATS_TEST_TMPDIR/fake.so FAKE_DRIVER=old FAKE_ON_RANK=1 NP=3 run_app
  assert_status 2
  assert_equal "$(verdict)" FAIL
  assert_met_old_driver
}

@test "minimal: 01 builds in three steps" {
  works 01_three_step
  tells_drivers_apart
  notices_faults main.cpp
}

@test "minimal: 02 links with mpicc" {
  works 02_c_driver
  notices_faults main.c
}

@test "minimal: 03 launches across files" {
  works 03_multi_file
}

@test "minimal: 04 builds for several architectures" {
  works 04_multi_arch
  run make -n ARCH='75 80'
  assert_says '_75,code=sm_75 -gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_80,code=compute_80'
}

@test "minimal: 05's library exports its two functions and nothing else" {
  works 05_shared_lib
  assert_equal "$(nm -DP --defined-only libkernels.so.1 | cut -d' ' -f1 | xargs)" \
    'bind_gpu sum_squares_on_gpu'
}

@test "minimal: 05 links with conda's linker" {
  use openmpi-4 gcc-8
  copy_minimal 05_shared_lib
  run --separate-stderr timeout 120 make run
  assert_right_sum
}

@test "minimal: 06 links with nvcc" {
  works 06_nvcc_link
  notices_faults main.cu
}

@test "minimal: 07 launches without chevrons" {
  works 07_no_chevrons
  tells_drivers_apart
  notices_faults main.cpp
}

@test "minimal: 08's prelinked library shares a program with another device link" {
  skip_on_older_gpu
  works 08_static_lib
  printf '__global__ void other() {}\n__global__ void another() { other<<<1, 1>>>(); }\n' >other.cu
  nvcc -arch=sm_80 -dc other.cu
  nvcc -arch=sm_80 -dlink other.o -o other_dlink.o
  find_cuda_lib
  mpicxx main.cpp other.o other_dlink.o libprelinked.a -L"$CUDA_LIB" -Wl,-rpath,"$CUDA_LIB" \
    -lcudadevrt -lcudart -o app
  run_app
  assert_right_sum
}

@test "minimal: 09 optimises at the device link" {
  does_lto || { fetched cuda-13.2 >/dev/null && ! has_gpu && use cuda-13.2; } ||
    skip 'needs a toolkit that can do -dlto'
  works 09_device_lto
}

@test "minimal: 10 links with mpifort" {
  has_fortran || skip 'needs a Fortran compiler'
  works 10_fortran_driver
  tells_drivers_apart
  notices_faults main.f90
}

@test "minimal: each builds for Kepler with CUDA 11.8, MPICH and GNU Make 4.2" {
  use cuda-11.8 mpich make-4.2
  for folder in "$ROOT"/samples/*/minimal; do
    [[ ! -e $folder/main.f90 ]] || has_fortran || continue
    copy_minimal "$(basename "${folder%/*}")"
    run --separate-stderr timeout 120 make run ARCH=35
    assert_right_sum
    assert_says 'rank 1 of 2 on '
  done
}

@test "minimal: a toolkit with no lib64 serves, and so does Open MPI 5" {
  ! has_gpu || skip "this GPU's driver may be older than that toolkit"
  use cuda-12.9 openmpi-5
  unset OMPI_MCA_btl PRTE_MCA_rmaps_default_mapping_policy
  for sample in 06_nvcc_link 07_no_chevrons; do
    copy_minimal $sample
    run --separate-stderr timeout 120 make run NP=3
    assert_right_sum
  done
}

@test "minimal: each, and samples 11 and 12, builds for the GPU, or else for the toolkit's oldest" {
  oldest=$(nvcc --list-gpu-code | sort -V | head -n 1)
  script "$BATS_TEST_TMPDIR/bin/nvidia-smi" '[ "$GPU_HERE" ] && printf "%s\n" compute_cap "$GPU_HERE"'
  for folder in "$ROOT"/samples/{*/minimal,1[12]_*}; do
    dry_run=(env "PATH=$BATS_TEST_TMPDIR/bin:$PATH" make -Bn -C "$folder")
    GPU_HERE=6.1 run -0 "${dry_run[@]}"
    assert_says sm_61
    run -0 "${dry_run[@]}"
    assert_says "$oldest"
  done
}

@test "minimal: what the folders have in common is the same in each" {
  cd "$ROOT/samples"
  for file in {03,04,08,09}_*/minimal/{main.cpp,kernels.hpp} {04,08}_*/minimal/kernels.cu; do
    diff "01_three_step/minimal/${file##*/}" "$file"
  done
  for file in main.c kernels.h kernels.cu; do diff {02,05}_*/minimal/$file; done
}

@test "pages: pasted, a README's first commands are those that its minimal Makefile runs" {
  compilers=$(printing_compilers):$PATH
  cd "$BATS_TEST_TMPDIR"
  # agree PAGE FOLDER MINIMAL: the page's reader stands in FOLDER.
  agree() {
    local arch=80
    [[ $3 != */04_* ]] || arch='75 80 90'
    mkdir -p "$3" && cp "$ROOT/$3"/* "$3" && make -s -C "$3" clean
    first_block sh "$ROOT/$1" | env -i -C "$2" PATH="$compilers" sh -eu >pasted
    PATH=$compilers make -sB --no-print-directory -C "$3" ARCH="$arch" >made
    [[ -s made ]] && diff <(sort pasted) <(sort made)
  }
  agree README.md . samples/01_three_step/minimal
  for sample in "$ROOT"/samples/{0?,10}_*; do
    agree "${sample#"$ROOT/"}"/{README.md,minimal,minimal}
  done
}

@test "pages: the diff takes an ordinary Makefile to one that builds kernels that launch kernels" {
  skip_on_older_gpu
  copy_minimal 01_three_step
  find_cuda_lib
  first_block diff "$ROOT/docs/your-makefile.md" >cdp.diff
  sed -n '4,$s/^[ -]//p' cdp.diff >Makefile

  # Before, it builds the program without its device-side launch, and refuses the one with it.
  mv kernels.cu nested
  grep -vE 'child<<<|launch_error = ' nested >kernels.cu
  make CUDA_LIB="$CUDA_LIB"
  cp nested kernels.cu
  run make CUDA_LIB="$CUDA_LIB"
  assert_says 'requires separate compilation mode'

  git apply cdp.diff
  make -B CUDA_LIB="$CUDA_LIB"
  run_app
  assert_right_sum
}
