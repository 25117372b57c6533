#!/usr/bin/env bats
# What the Makefiles of samples 01-10 have in common, tried on each of them in a stranger's project.
# Stand-ins take the compilers' places, for speed; each sample's own tests build with the real ones.
# shellcheck disable=SC2016  # The stand-ins expand their own variables.

load helpers
load standins/path

setup_file() {
  export TOOLS=$BATS_FILE_TMPDIR/bin REAL_NVCC
  REAL_NVCC=$(realpath "$(command -v nvcc)")
  "$REAL_NVCC" -dryrun -E -x cu /dev/null 2>"$BATS_FILE_TMPDIR/dryrun"
  script "$TOOLS/nvidia-smi" '[ "$GPUS" ] && printf "%s\n" compute_cap $GPUS'
  script "$TOOLS/compiler" '
    case $1 in
      -dryrun) exec cat "$TOOLS/../dryrun" ;;
      --list-gpu-code) exec printf "sm_%s\n" 100 75 80 90 ;;
      -show) exec echo "g++ -I/mpi/include -lmpi$MPI_RELEASE" ;;
    esac
    printf "%s\n" "$@" >>"$BATS_TEST_TMPDIR/${0##*/}.arguments"
    while [ $# -gt 1 ]; do [ "$1" != -o ] || echo built >"$2"; shift; done'
  for name in nvcc mpicxx mpicc mpifort cc g++ ld nm objcopy; do cp "$TOOLS/compiler" "$TOOLS/$name"; done
}

setup() { unset ARCH NVCC MPICXX MPICC MPIRUN CC CXX; }

# in_each COMMAND: runs it in a fresh project with each of the ten Makefiles, and the stand-ins.
in_each() {
  local makefile PATH=$TOOLS:$PATH
  for makefile in "$ROOT"/samples/{0?,10}_*/Makefile; do
    echo "with $makefile"
    cd "$(mktemp -d "$BATS_TEST_TMPDIR/a project.XXXX")" || return
    cp -r "$ROOT/tests/project/." "$makefile" .
    rm -f "$BATS_TEST_TMPDIR"/*.arguments
    "$1"
  done
}

stops() { run make "${@:2}" && assert_status 2 && assert_says "$1"; }
is_stale() { run make -q "$@" && assert_status 1; }
files() { find . -type f -exec cksum {} + | sort; }

@test "recipes: each is short, and echoes the steps with the CUDA libraries after every object" {
  echoes() {
    (($(wc -l <Makefile) <= $(grep -qE '^(LIBRARY|MPIFORT)' Makefile && echo 110 || echo 70)))
    run -0 make
    assert_equal "$(grep -c -- ' -dc ' <<<"$output")" 3
    grep -qP '(?<!-o \S)\.[oa] .*-lcudadevrt -lcudart (?!.*\.o )' <<<"${output//$'\\\n'/}"
  }
  in_each echoes
}

@test "recipes: nothing rebuilds until a flag, a tool, the GPU or the list of sources changes" {
  rebuilds() {
    make -s
    make -q NP=5 ARGS=x DEBUG=0
    for setting in ARCH=80 DEBUG=1 {NVCC,CXX,C,CPP,LD,NVCC_APPEND_}FLAGS=-DX LDLIBS=-lm EXCLUDE=src/scale.c; do
      is_stale "$setting"
    done
    MPI_RELEASE=2 is_stale
    make -s CXXFLAGS=-DX CPPFLAGS="-DA='\"a\"'"
    is_stale CFLAGS=-DX CPPFLAGS="-DA='\"a\"'"
    is_stale CXXFLAGS=-DX CPPFLAGS='-DA="a"'
    make -s
    rm src/scale.c
    is_stale
  }
  in_each rebuilds
}

@test "recipes: a linked folder that is pointed elsewhere rebuilds, and its objects stay in BUILD" {
  follows_link() {
    mkdir -p ../one ../two && touch -d yesterday ../one/x.cu ../two/x.cu
    ln -s ../one linked
    make -s
    ln -sfn ../two linked
    run -0 make
    assert_says two/x.cu
    assert_equal "$(ls ../two)" x.cu
  }
  in_each follows_link
}

@test "recipes: a changed archive is linked again, however it is named" {
  relinks() {
    mkdir ours
    for named in ours/libmine.a '-Lours -lmine' '-L ours -l:libmine.a' -Wl,--whole-archive,ours/libmine.a; do
      touch -d yesterday ours/libmine.a
      make -s "LDLIBS=$named"
      make -q "LDLIBS=$named"
      touch -d tomorrow ours/libmine.a
      is_stale "LDLIBS=$named"
    done
  }
  in_each relinks
}

@test "recipes: ARCH, or else the GPUs, or else the toolkit's oldest" {
  built_for() { make -Bn "$@" | grep -oE 'arch=compute_[0-9a-z_]+' | cut -d_ -f2- | sort -un | xargs; }
  chooses() {
    assert_equal "$(built_for ARCH='sm_90 8.0')" '80 90'
    assert_equal "$(ARCH=90 built_for)" 90
    if grep -q MAXRREGCOUNT Makefile; then
      assert_equal "$(ARCH=x86_64 built_for)" '75 80 90'
    else
      assert_equal "$(ARCH=x86_64 built_for)" 75
      assert_equal "$(GPUS='8.6 10.0 8.6' built_for)" '86 100'
    fi
  }
  in_each chooses
}

@test "recipes: SRC_DIRS, SRCS and EXCLUDE choose the sources, whatever C++ ending they have" {
  compiled() { make -n "$@" | sed -nE 's/.* -d?c ([^ ]*\.c[a-z]*) -o .*/\1/p' | LC_ALL=C sort | xargs; }
  finds() {
    mkdir .git minimal && touch .git/a.cu minimal/b.cu src/c.cc src/d.cxx
    assert_equal "$(compiled)" \
      'src/c.cc src/d.cxx src/geometry/util.cu src/main.cpp src/main.cu src/physics/util.cu src/scale.c'
    assert_equal "$(compiled SRCS='src/main.* src/physics')" 'src/main.cpp src/main.cu src/physics/util.cu'
    assert_equal "$(compiled SRC_DIRS=src/ EXCLUDE='./src/geometry/ src/c.cc src/main.cpp')" \
      'src/d.cxx src/main.cu src/physics/util.cu src/scale.c'
  }
  in_each finds
}

@test "recipes: what only the template knows stops the build, and names it" {
  refuses() {
    for word in CUDA_SRCS=a.cpp GENERATED=a.h OPENMP=1 SANITIZER=x CHECK_NP=1 CHECK_ARGS=-a \
      'EXCLUDE=*_test.cpp' EXCLUDE=%.cc check sanitize compile_commands.json help; do
      stops 'needs template/Makefile' "$word"
    done
    grep -q '^LIBRARY  = dfs' Makefile || stops 'CUDART needs template/Makefile' CUDART=static
    touch config.mk
    stops 'config.mk needs template/Makefile'
    [[ ! -e build ]]
  }
  in_each refuses
}

@test "recipes: clean removes what was built, wherever that is" {
  cleans() {
    mkdir build && echo mine | tee build/notes.txt mine.o mine.d libdfs.so.txt >/dev/null
    local before
    before=$(files)
    for folder in build . ./bin/; do
      make -s -j 4 BUILD=$folder
      make -q BUILD=$folder
      make -s clean BUILD=$folder NVCC=none MPICXX=none 2>/dev/null
      assert_equal "$(files)" "$before"
    done
    make -s && make -s clean all && make -q
  }
  in_each cleans
}

@test "recipes: neither a build nor clean touches a file that is not theirs" {
  spares() {
    mkdir bin dir.obj && echo mine | tee hello.obj dir.obj/mesh bin/hello >/dev/null
    make -s TARGET=built BUILD=bin
    local before settings
    before=$(files)
    for case in '. hello' '. dir' 'bin hello' 'src main.cpp' '. src'; do
      settings=("BUILD=${case% *}" "TARGET=${case#* }")
      stops 'is in the way' "${settings[@]}"
      make -s clean "${settings[@]}"
    done
    for name in '*' 'h?llo' 'built hello'; do
      stops 'no plain name' clean BUILD=bin "TARGET=$name"
    done
    assert_equal "$(files)" "$before"
  }
  in_each spares
}

@test "recipes: the other MPI tools come from beside MPICXX" {
  stays_with_one_mpi() {
    mkdir other && cp "$TOOLS/compiler" other/mpicxx.mpich
    run -0 make -n run MPICXX=other/mpicxx.mpich NP=3 WRAP=time ARGS=-a MPIRUN_FLAGS=-q
    grep -qE '^other/mpirun.mpich -q -n 3 time build/[a-z]+ -a$' <<<"$output"
    ! grep -E '(^|\s)mpi(cc|cxx|fort)' <<<"$output" || flunk 'two MPIs'
  }
  in_each stays_with_one_mpi
}

@test "recipes: nvcc gets each word of CPPFLAGS with its commas escaped" {
  escapes() {
    make -s CPPFLAGS="-DD='NX,NY' -D E=1,2 -DS='\"a, b\"'"
    assert_equal "$(grep -E '^(-D[DS]|E)=' "$BATS_TEST_TMPDIR/nvcc.arguments" | head -n 3)" \
      "$(printf '%s\n' '-DD=NX\,NY' 'E=1\,2' '-DS="a\, b"')"
  }
  in_each escapes
}

@test "recipes: with real compilers, every language sees the same macros, and a header rebuilds its users" {
  local flags=(CPPFLAGS="-Wall -Wp,-DW=1 -DD='1,2' -D E=3,4 -DS='\"a, b\"' -DC=\"'c'\"")
  copy_project 01_three_step
  echo 'enum { kD = sizeof(int[]){D}, kE = sizeof(int[]){E} };
    typedef char same[kD == 8 && kE == 8 && sizeof S == 5 && C == 99 && W ? 1 : -1];' >>include/project.h
  run -0 env -u LD_LIBRARY_PATH make run NP=3 "${flags[@]}"
  assert_says "ranks=3 c=3 c++=3 cuda=3 gpu=$(has_gpu && echo 10 || echo -1)"
  touch include/kernels.cuh
  run -0 make -n "${flags[@]}"
  assert_equal "$(grep -c ' -dc ' <<<"$output") $(grep -c ' -c ' <<<"$output")" '3 0'
}

@test "recipes: an object built for another architecture stops the device link" {
  copy_sample 01_three_step
  make
  nvcc -arch="$(nvcc --list-gpu-code | tail -n 1)" -dc launch_tree.cu -o build/hello.obj/launch_tree.cu.o
  stops 'SM Arch'
}

@test "recipes: a copy made as its README says finds every file that it includes" {
  script "$BATS_TEST_TMPDIR/bin/mpirun" 'echo started'
  cp "$TOOLS/mpifort" "$BATS_TEST_TMPDIR/bin"
  for name in nvcc mpicxx mpicc g++ cc; do # These only preprocess.
    script "$BATS_TEST_TMPDIR/bin/$name" "
      case \" \$* \" in *' -c '* | *' -dc '*)
        PATH='$PATH' '$(type -P mpicxx)' -x c++ -std=c++17 -M \$(printf '%s\n' \"\$@\" | grep -E '^-I|\.c[a-z]*\$') \
          $(sed -n 's/.*[ _]INCLUDES=//p' "$BATS_FILE_TMPDIR/dryrun" | xargs) >/dev/null || exit ;;
      esac
      exec '$TOOLS/compiler' \"\$@\""
  done
  for readme in "$ROOT"/samples/{0?,10}_*/README.md; do
    mkdir -p "$BATS_TEST_TMPDIR/home/of/user" && cd "$ROOT"
    sed -n '/^## After copying/,$p' "$readme" | sed -n '/^```sh$/,/^```$/{/^```$/q; /^```/!p}' >"$BATS_TEST_TMPDIR/steps"
    run env HOME="$BATS_TEST_TMPDIR/home/of/user" PATH="$BATS_TEST_TMPDIR/bin:$TOOLS:$PATH" \
      sh -eu "$BATS_TEST_TMPDIR/steps"
    assert_status 0
    assert_says ' -dc '
    assert_says started
    rm -r "$BATS_TEST_TMPDIR/home/of/user/mine"
  done
}
