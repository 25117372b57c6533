# Installing from conda-forge. Sourced by scripts/setup and scripts/toolchain.

# nvcc, the runtime in both forms, CUB and Thrust. The better-known cuda-nvcc adds
# a cross compiler that only an activated environment uses.
# shellcheck disable=SC2034 # used by the scripts that source this file
{
  CONDA_CUDA_PACKAGES=(cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static)
  CONDA_OPENMPI="openmpi=5.0.11=h*"
}

# Prints the first conda client on PATH, or fails.
conda_client() {
  type -P micromamba || type -P mamba || type -P conda
}

# conda_install PREFIX PACKAGE...: creates the environment, or adds to it.
conda_install() {
  local prefix=$1 client log
  shift
  if ! client=$(conda_client); then
    echo "${0##*/}: needs micromamba, mamba or conda on PATH to fetch $*" >&2
    return 1
  fi
  # This file makes a folder an environment. `create` would refuse or empty one that is in use.
  mkdir -p "$prefix/conda-meta"
  touch "$prefix/conda-meta/history"
  # Not --quiet, with which micromamba fails without a word.
  if ! log=$("$client" install --yes --prefix "$prefix" \
    --override-channels --channel conda-forge "$@" 2>&1); then
    echo "$log" >&2
    echo "${0##*/}: ${client##*/} could not install $*" >&2
    return 1
  fi
}

# conda-forge's MPI wrappers call compilers named like x86_64-conda-linux-gnu-c++.
# Make them call gcc, g++ and gfortran from PATH, as nvcc does, so that one
# compiler builds the whole program.
point_mpi_wrappers_at_path() {
  local prefix=$1 triplet='[a-z0-9_]*-conda-linux-gnu' wrapper
  local open_mpi=("$prefix"/share/openmpi/mpi{cc,c++,fort}-wrapper-data.txt)
  local mpich=("$prefix"/bin/mpi{cc,cxx,fort})
  for wrapper in "${open_mpi[@]}" "${mpich[@]}"; do
    # Open MPI's bin/mpicc is a binary, which -I passes over.
    if grep -qsI "$triplet" "$wrapper"; then
      sed -i -E -e "s/$triplet-g?cc/gcc/" -e "s/$triplet-[cg]\+\+/g++/" \
        -e "s/$triplet-gfortran/gfortran/" "$wrapper"
    fi
  done
}
