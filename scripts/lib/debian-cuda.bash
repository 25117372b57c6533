# CUDA 11.8, the last toolkit for Kepler, unpacked from Debian 12's packages into
# the layout of NVIDIA's installer. Sourced by scripts/toolchain and scripts/setup. Needs no root.

# 11.8 refuses a host compiler newer than GCC 11, so one comes along.
DEBIAN_GCC_PACKAGES=(g++-11 gcc-11 cpp-11 libstdc++-11-dev libgcc-11-dev)
DEBIAN_CUDA_PACKAGES=(
  nvidia-cuda-toolkit nvidia-cuda-dev libcudart11.0 libnvvm4
  libcub-dev libthrust-dev libcu++-dev "${DEBIAN_GCC_PACKAGES[@]}"
)
DEBIAN_LIB=usr/lib/x86_64-linux-gnu

# Prints the mirror that this machine takes Debian 12 from.
debian_mirror() {
  # shellcheck disable=SC2016 # apt's own syntax
  apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p
}

debian_has_cuda() {
  [[ $(uname -m) == x86_64 && -n $(debian_mirror 2>/dev/null) ]]
}

# Downloads the packages into the current folder. A private source list turns on
# non-free and leaves the system's lists as they are.
download_debs() {
  local mirror=$1 keyring=/usr/share/keyrings/debian-archive-keyring.gpg
  local apt=(
    apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)"
  )
  mkdir -p lists/partial
  echo "deb [signed-by=$keyring] $mirror bookworm main non-free" >sources.list
  "${apt[@]}" update
  "${apt[@]}" download "${DEBIAN_CUDA_PACKAGES[@]}"
}

unpack_debs() {
  local prefix=$1 package
  for package in "${DEBIAN_GCC_PACKAGES[@]}"; do
    dpkg-deb --extract "$package"_*.deb "$prefix/gcc"
    rm "$package"_*.deb
  done
  # Nearly all of this one's 3 GB is maths libraries. --occurrence stops reading
  # after the last file wanted, and dpkg-deb's broken pipe is then no news.
  tar --extract --occurrence --file <(dpkg-deb --fsys-tarfile nvidia-cuda-dev_*.deb 2>/dev/null) \
    ./usr/include "./$DEBIAN_LIB"/{libcudadevrt.a,libcudart_static.a}
  rm nvidia-cuda-dev_*.deb
  for package in *.deb; do
    dpkg-deb --extract "$package" .
  done
}

arrange_toolkit() {
  local prefix=$1 private=usr/lib/nvidia-cuda-toolkit
  mkdir -p "$prefix"/{bin,lib64,nvvm/{bin,lib64}}
  mv "$private"/bin/{nvcc,crt} usr/bin/{cudafe++,ptxas,nvlink,fatbinary,bin2c} \
    usr/bin/{cuobjdump,nvdisasm,__nvcc_device_query} "$prefix/bin"
  mv usr/include "$prefix"
  mv "$DEBIAN_LIB"/libcuda{rt,devrt}* "$prefix/lib64"
  ln -s libcudart.so.11.0 "$prefix/lib64/libcudart.so"
  mv "$private/bin/cicc" "$prefix/nvvm/bin"
  mv "$private/libdevice" "$prefix/nvvm"
  mv "$DEBIAN_LIB"/libnvvm.so.4* "$prefix/nvvm/lib64"
  ln -s libnvvm.so.4 "$prefix/nvvm/lib64/libnvvm.so"

  ln -s gcc-11 "$prefix/gcc/usr/bin/gcc"
  ln -s g++-11 "$prefix/gcc/usr/bin/g++"
  # GCC's links to libstdc++.so and its like are relative: lead them to the system's.
  ln -s "/$DEBIAN_LIB" "$prefix/gcc/$DEBIAN_LIB"

  cat >"$prefix/bin/nvcc.profile" <<'END'
TOP = $(_HERE_)/..
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(TOP)/nvvm/bin:$(_HERE_):$(TOP)/gcc/usr/bin:
INCLUDES += "-I$(TOP)/include" $(_SPACE_)
LIBRARIES =+ $(_SPACE_) "-L$(TOP)/lib64"
END
}

unpack_debian_cuda() (
  local prefix=$1
  if ! debian_has_cuda; then
    echo "${0##*/}: CUDA 11.8 comes from Debian 12's x86-64 packages, which apt does not offer here" >&2
    return 1
  fi
  rm -rf "$prefix" # what an interrupted run left
  mkdir -p "$prefix/downloads"
  cd "$prefix/downloads" || return
  download_debs "$(debian_mirror)"
  unpack_debs "$prefix"
  arrange_toolkit "$prefix"
  rm -rf "$prefix/downloads"
)
