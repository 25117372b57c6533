# What the samples and the tests need, how to tell that it is there, and the packages that
# supply it. Sourced by scripts/setup, after conda.bash.
# shellcheck disable=SC2034 # scripts/setup reads these, and packages_for reads the tables by name

ESSENTIAL=(g++ nvcc mpi)
REQUIREMENTS=("${ESSENTIAL[@]}" gfortran libpng pkg-config googletest bats cmake git)

on_path() { type -P "$1" >/dev/null; }

# Asks mpicxx, which is what builds the programs, or the plain compiler while there is no MPI.
has_header() {
  local compiler=${MPICXX:-mpicxx}
  on_path "${compiler%% *}" || compiler=g++
  $compiler -M -x c++ - <<<"#include <$1>" &>/dev/null
}

# The sample Makefiles' own search.
has_nvcc() {
  local nvcc=${NVCC:-nvcc}
  on_path "${nvcc%% *}" || [[ -x ${CUDA_HOME:-/usr/local/cuda}/bin/nvcc ]]
}

has_mpi() {
  if [[ -n ${MPICXX-} ]]; then
    on_path "${MPICXX%% *}"
  else
    local launcher=${MPIRUN:-mpirun}
    on_path mpicxx && on_path mpicc && on_path "${launcher%% *}"
  fi
}

is_present() {
  case $1 in
    nvcc) has_nvcc ;;
    mpi) has_mpi ;;
    libpng) has_header png.h ;;
    googletest) has_header gtest/gtest.h ;;
    *) on_path "$1" ;;
  esac
}

list_missing() {
  local name
  hash -r
  for name in "${REQUIREMENTS[@]}"; do
    is_present "$name" || echo "$name"
  done
}

# The newest CUDA to install: 12.9, which spans Maxwell to Blackwell, unless the driver is older.
cuda_version_limit() {
  {
    echo 12.9
    nvidia-smi 2>/dev/null | sed -n 's/.*CUDA Version: *\([0-9][0-9.]*\).*/\1/p' || true
  } | sort -V | sed -n 1p
}

# A requirement that a table leaves out has a package of its own name.
declare -A APT=(
  [nvcc]=nvidia-cuda-toolkit
  [mpi]="libopenmpi-dev openmpi-bin"
  [libpng]=libpng-dev
  [googletest]=libgtest-dev
)
declare -A CONDA=(
  [g++]="gcc gxx binutils"
  [nvcc]="${CONDA_CUDA_PACKAGES[*]} cuda-driver-dev cuda-version<=$(cuda_version_limit)"
  [mpi]=$CONDA_OPENMPI
  [libpng]="libpng zlib"
  [googletest]=gtest
  [bats]=bats-core
)

# packages_for APT|CONDA NAME...
packages_for() {
  local -n table=$1
  local name packages=()
  shift
  for name in "$@"; do
    packages+=("${table[$name]:-$name}")
  done
  echo "${packages[*]}"
}
