#!/usr/bin/env bats
# Sample 01's Makefile, copied alone into somebody else's project.

load helpers

# One parallel build, in a folder with a space in its name, which most tests start from.
setup_file() {
  unset ARCH
  export BUILT="$BATS_FILE_TMPDIR/my project"
  cp -r "$ROOT/tests/project" "$BUILT"
  cp "$ROOT/samples/01_three_step/Makefile" "$BUILT"
  make -C "$BUILT" -j 8 >"$BATS_FILE_TMPDIR/first.log" 2>&1
}

setup() {
  cp -a "$BUILT" "$BATS_TEST_TMPDIR"
  cd "$BATS_TEST_TMPDIR/my project" || return
  NVCC_PATH=$(make -s --eval "nvcc: ; @echo \$(NVCC)" nvcc)
}

# What make would build, sorted, on one line.
planned() {
  make -n "$@" | sed -nE 's|.* -o ([^ ]*\.obj/\|build/)||p' | LC_ALL=C sort | xargs
}

CUDA_STEPS='dlink.o hello src/geometry/util.cu.o src/main.cu.o src/physics/util.cu.o'

# stand_in NAME SCRIPT: a program that comes first on PATH.
stand_in() {
  mkdir -p "$BATS_TEST_TMPDIR/bin"
  printf '#!/bin/sh\n%s\n' "$2" >"$BATS_TEST_TMPDIR/bin/$1"
  chmod +x "$BATS_TEST_TMPDIR/bin/$1"
  PATH=$BATS_TEST_TMPDIR/bin:$PATH
}

@test "the project builds with no edit, and runs without LD_LIBRARY_PATH" {
  run env -u LD_LIBRARY_PATH make run NP=3
  assert_status 0
  assert_says "ranks=3 c=3 c++=3 cuda=3 gpu=$(has_gpu && echo 10 || echo -1)"
}

@test "the three steps are echoed, with the CUDA libraries after every object" {
  run cat "$BATS_FILE_TMPDIR/first.log"
  assert_says ' -dc src/physics/util.cu '
  assert_says ' -dlink '
  grep -E '^mpicxx .*dlink\.o .* -lcudadevrt -lcudart -pthread -o build/hello$' <<<"$output"
  run readelf -d build/hello
  refute_says stubs
}

@test "a second make does nothing" {
  make -q
  run make
  assert_equal "$output" "make: Nothing to be done for 'all'."
}

@test "a changed header rebuilds the files that include it" {
  mutate include/project.h 's/SCALE 3/SCALE 4/'
  assert_equal "$(planned)" 'dlink.o hello src/main.cpp.o src/main.cu.o src/scale.c.o'
  run make run
  assert_says 'c=4 c++=4 cuda=4'
  touch include/kernels.cuh
  assert_equal "$(planned)" "$CUDA_STEPS"
}

@test "a changed flag redoes the steps that take it" {
  assert_equal "$(planned NVCCFLAGS=--use_fast_math)" "$CUDA_STEPS"
  assert_equal "$(planned ARCH='80 86')" "$CUDA_STEPS"
  assert_equal "$(planned CXXFLAGS=-Wall)" 'hello src/main.cpp.o src/scale.c.o'
  assert_equal "$(planned LDLIBS=-lm)" 'dlink.o hello'
  assert_equal "$(planned CUDART=static)" 'dlink.o hello'
  assert_equal "$(planned DEBUG=1 | wc -w)" 7
  assert_equal "$(planned DEBUG=0 NP=5 ARGS=x)" ''
}

@test "flags on the command line add to the recipe's, and are remembered exactly" {
  local flags=(CPPFLAGS="-DSCALE=5 -DNAME='\"a, b\"'" NVCCFLAGS=-DX CXXFLAGS=-DX CFLAGS=-DX
    LDFLAGS="-Wl,-rpath,'\$\$ORIGIN'" LDLIBS='-lm -ldl')
  run make run "${flags[@]}"
  assert_says 'c=5 c++=5 cuda=5'
  make -q "${flags[@]}"
  assert_equal "$(planned | wc -w)" 7
}

@test "another toolkit or MPI rebuilds, even under the same name" {
  stand_in nvcc "'$NVCC_PATH' \"\$@\" 2>&1 | sed \"s/, V.*/, V\$RELEASE/\""
  stand_in mpicxx "'$(command -v mpicxx)' \"\$@\" && echo \"\$MORE\""
  export RELEASE=98.0
  make build/hello.obj/{cuda,host,link}.flags
  make -t
  make -q
  assert_equal "$(RELEASE=99.0 planned | wc -w)" 7
  assert_equal "$(MORE=-lmpi2 planned)" 'dlink.o hello src/main.cpp.o src/scale.c.o'
}

@test "a removed source leaves the program, and a removed header is no obstacle" {
  touch include/extra.h
  printf '#include "extra.h"\nint extra_function(void) { return 1; }\n' >src/extra.c
  make
  rm include/extra.h
  mutate src/extra.c 1d
  make
  run nm build/hello
  assert_says extra_function
  rm src/extra.c
  make
  run nm build/hello
  refute_says extra_function
  rm src/geometry/util.cu
  run make
  assert_says 'Undefined reference'
}

@test "clean removes what was built and nothing else, and needs no tools" {
  echo mine >build/notes.txt
  make clean NVCC=none MPICXX=none
  assert_equal "$(ls -A build)" notes.txt
}

@test "BUILD=. builds in place, and clean leaves the folder as it was" {
  make clean
  touch mine.o mine.d
  local before
  before=$(find . | sort)
  make BUILD=. -j 2 run
  make BUILD=. -q
  make BUILD=. clean
  assert_equal "$(find . | sort)" "$before"
}

@test "sources outside the folder are built inside BUILD" {
  mv src/geometry ../elsewhere
  make SRC_DIRS='src ../elsewhere'
  assert_equal "$(ls ../elsewhere)" util.cu
  make -q SRC_DIRS='src ../elsewhere'
}

@test "EXCLUDE takes files, folders and patterns; hidden and CMake folders are never searched" {
  mkdir -p old .git cmake-build/CMakeFiles
  touch old/a.cu src/b_test.cpp src/c.cu .git/d.cu cmake-build/CMakeFiles/e.cu 'src/f copy.cu'
  make -q EXCLUDE='old/ %_test.cpp ./src/c.cu *copy.cu'
}

@test "CUDA_SRCS compiles other endings as CUDA, and a CUDA file may include mpi.h" {
  mv src/geometry/util.cu src/geometry/util.cpp
  sed -i '1i #include <mpi.h>' src/geometry/util.cpp
  run make run CUDA_SRCS='src/geometry/*.cpp'
  assert_status 0
  assert_says '-x cu -dc src/geometry/util.cpp'
}

@test "recursion in device code links, although the device link is strict" {
  cat >src/recursive.cu <<'CUDA'
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void recurse(int* n) { *n = fibonacci(*n); }
CUDA
  make
}

@test "an object built for another architecture stops the device link" {
  echo '__global__ void stray() {}' >../stray.cu
  cp ../stray.cu src
  make
  "$NVCC_PATH" -arch="$("$NVCC_PATH" --list-gpu-code | tail -n 1)" -dc ../stray.cu \
    -o build/hello.obj/src/stray.cu.o
  run make
  assert_status 2
  assert_says 'SM Arch'
}

@test "ARCH takes 80, sm_80, 8.0 and lists, with PTX for the newest" {
  for arch in '86 80' 'sm_80 sm_86' '8.6 80 86'; do
    run make -n ARCH="$arch"
    assert_says 'code=sm_80 -gencode arch=compute_86,code=sm_86 -gencode arch=compute_86,code=compute_86 '
    refute_says code=compute_80
  done
}

@test "without ARCH, the local GPUs decide, or else the oldest architecture with a notice" {
  stand_in nvidia-smi 'printf "8.6\n8.0\n8.6\n"'
  run make -Bn
  assert_says 'code=sm_80 -gencode arch=compute_86,code=sm_86 '
  refute_says 'No GPU'
  stand_in nvidia-smi 'echo "No devices were found"; exit 6'
  run make -Bn
  local oldest
  oldest=$("$NVCC_PATH" --list-gpu-code | sort -V | head -n 1)
  assert_equal "$(grep -c "^No GPU found: building for $oldest, with PTX" <<<"$output")" 1
}

@test "what is missing or wrong is named" {
  stops() {
    run make "${@:2}"
    assert_status 2
    assert_says "$1"
  }
  stops 'no-nvcc not found: install the CUDA Toolkit, or set NVCC' NVCC=no-nvcc
  stops 'no-mpi not found: install an MPI, or set MPICXX' MPICXX=no-mpi
  stops 'no-run not found: install an MPI, or set MPIRUN' run MPIRUN=no-run
  stops 'cannot build for sm_20: set ARCH to one of' ARCH=20
  stops 'cannot build for sm_x86_64' ARCH=x86_64
  stops 'no CUDA sources in "include"' SRC_DIRS=include
  stops 'typo.cpp: no such file' CUDA_SRCS=typo.cpp
  stops 'BUILD and TARGET must each be one word' clean BUILD='src include'
  touch 'src/two words.cu'
  stops 'a space in its name'
}

@test "check passes only if every run ends with PASS and status 0" {
  stand_in passes 'echo PASS'
  stand_in no-gpu 'echo CPU-ONLY'
  stand_in crashes 'echo PASS; exit 1'
  stand_in fails-on-three "[ \$2 = 3 ] && echo FAIL || echo PASS"
  make check MPIRUN=passes
  for launcher in no-gpu crashes fails-on-three; do
    run make check MPIRUN=$launcher
    assert_status 2
  done
}

@test "all the samples' Makefiles hold the same shared blocks" {
  "$ROOT/scripts/sync-makefiles" --check
  mutate Makefile 's/^NP ?= 2/NP ?= 4/'
  run "$ROOT/scripts/sync-makefiles" --check Makefile
  assert_status 1
  "$ROOT/scripts/sync-makefiles" Makefile
  cmp Makefile "$BUILT/Makefile"
}
