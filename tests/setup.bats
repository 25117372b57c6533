# scripts/setup, on a made-up machine whose package managers are stand-ins.
# shellcheck disable=SC2016  # The stand-ins expand their own variables.

load helpers
load standins/path

# A complete machine, a user who is not root, and no package manager. Each test takes away or adds.
setup() {
  cd "$BATS_TEST_TMPDIR" || return
  mkdir checkout bin
  cp -r "$ROOT/scripts" checkout
  TOOLS=$PWD/checkout/.toolchain
  export CALLS=$PWD/calls
  touch "$CALLS"

  local name
  for name in bash env true dirname sed sort grep mkdir touch chmod ln sleep uname; do
    ln -s "$(type -P "$name")" bin
  done
  for name in g++ gfortran nvcc mpicxx mpicc mpirun pkg-config bats cmake git; do
    script "bin/$name" true
  done
  script bin/id 'echo 1000'
}

with_installer() { ln -s "$STANDINS/installer" "bin/$1"; }

# with_apt VERSION: apt, which offers that version of the CUDA Toolkit.
with_apt() {
  type -P dpkg >/dev/null || skip 'needs dpkg, to compare versions'
  ln -s "$(type -P dpkg)" bin
  with_installer apt-get
  script bin/apt-cache "echo '  Candidate: $1'"
}

as_root() { script bin/id 'echo 0'; }

run_setup() {
  run env -i PATH="$PWD/bin" CALLS="$CALLS" CUDA_HOME="$PWD/cuda" "$@" checkout*/scripts/setup
}

# The packages of the last install, without the flags before them.
installed() { sed -nE 's/.*(conda-forge|recommends install) //p' "$CALLS" | tail -n 1; }

@test "setup: a complete machine is left alone" {
  as_root
  with_apt 12.0
  with_installer micromamba
  run_setup
  assert_status 0
  assert_equal "$output" 'setup: everything is in place'
  assert_equal "$(<"$CALLS")" ''
  [[ ! -e $TOOLS ]]
}

@test "setup: root gets what is missing, and only that, from apt" {
  as_root
  with_apt '(none)'
  with_installer micromamba
  rm bin/{mpirun,cmake}
  run_setup
  assert_status 0
  assert_says 'missing: mpi cmake'
  assert_equal "$(installed)" 'libopenmpi-dev openmpi-bin cmake'
  [[ ! -e $TOOLS ]]
}

@test "setup: sudo is used when it asks no question, and not otherwise" {
  with_apt '(none)'
  rm bin/bats
  script bin/sudo 'exit 1'
  run_setup
  assert_says 'still missing: bats'
  assert_equal "$(installed)" ''

  script bin/sudo 'test "$1" = -n && shift && exec "$@"'
  run_setup
  assert_equal "$(installed)" bats
}

@test "setup: apt's toolkit is taken only if it is 11.8 or newer" {
  as_root
  with_apt 11.5.1-1ubuntu1
  rm bin/nvcc
  run_setup
  assert_status 1
  assert_equal "$(installed)" ''

  script bin/apt-cache 'echo "  Candidate: 12.0.140~12.0.1-4"'
  run_setup
  assert_status 0
  assert_equal "$(installed)" nvidia-cuda-toolkit
}

@test "setup: without rights, each conda client fills .toolchain, once" {
  rm bin/{nvcc,mpicxx}
  for client in micromamba mamba conda; do
    with_installer $client
    run_setup
    assert_status 0
    assert_says "export PATH=\"$TOOLS/bin:\$PATH\""
    [[ -x $TOOLS/bin/nvcc && -x $TOOLS/bin/mpirun ]]

    run_setup
    assert_says 'everything is in place'
    assert_equal "$(grep -c "^$client " "$CALLS")" 1
    rm -r "bin/$client" "$TOOLS"
  done
}

@test "setup: the toolkit is no newer than the driver" {
  with_installer conda
  rm bin/nvcc
  script bin/nvidia-smi 'echo "| NVIDIA-SMI 550.54  Driver Version: 550.54  CUDA Version: 12.4 |"'
  run_setup
  assert_says 'cuda-version<=12.4'

  rm -r "$TOOLS"
  script bin/nvidia-smi 'echo "| NVIDIA-SMI 470.82  Driver Version: 470.82  CUDA Version: 11.4 |"'
  run_setup
  assert_status 1
  refute_says conda-forge
}

@test "setup: conda's compilers bring the libraries that they link" {
  with_installer conda
  rm bin/gfortran
  run_setup
  assert_status 0
  for package in gxx binutils gfortran openmpi gtest libpng; do
    [[ " $(installed)" == *" $package"* ]] || flunk "$package was not installed"
  done
}

@test "setup: a missing library does not replace the machine's MPI" {
  with_installer conda
  script bin/mpicxx 'case "$*" in *.toolchain/include*) echo "site MPI $*" ;; *) ! grep -q gtest ;; esac'
  run_setup
  assert_status 0
  assert_equal "$(installed)" gtest
  run "$TOOLS/bin/mpicxx" main.o
  assert_equal "$output" "site MPI -I$TOOLS/include -L$TOOLS/lib -Wl,-rpath,$TOOLS/lib main.o"
}

@test "setup: CUDA_HOME, MPICXX and MPIRUN count, as they do in the Makefiles" {
  rm bin/{nvcc,mpirun}
  script cuda/bin/nvcc true
  script bin/srun true
  run_setup MPIRUN='srun --mpi=pmix'
  assert_says 'everything is in place'

  mv bin/mpicxx bin/CC
  run_setup MPICXX=CC
  assert_says 'everything is in place'
}

@test "setup: with no way to install, it says exactly what to install" {
  rm bin/{nvcc,mpicxx}
  run_setup
  assert_status 1
  assert_says 'sudo apt-get install nvidia-cuda-toolkit libopenmpi-dev openmpi-bin'
  assert_says 'no sample builds without nvcc'
}

@test "setup: a missing test tool does not keep the samples from running" {
  rm bin/bats
  run_setup
  assert_status 0
  assert_says 'sudo apt-get install bats'
}

@test "setup: a failed install shows the installer's reason" {
  with_installer conda
  rm bin/nvcc
  run_setup INSTALL_FAILS='No space left on device'
  assert_status 1
  assert_says 'No space left on device'
}

@test "setup: compilers are not installed under a path with a space" {
  with_installer conda
  rm bin/nvcc
  mv checkout 'checkout 2'
  run_setup
  assert_status 1
  assert_says 'its path has a space'
  assert_equal "$(installed)" ''
}
