# Makes a machine that lacks some commands, or has other GPUs. Loaded by the bats files that need one.

# shellcheck disable=SC2034  # The tests read it.
STANDINS=$BATS_TEST_DIRNAME/standins

# Prints a folder that holds a link to every command on PATH but those named.
path_without() {
  local bin folder folders name
  bin=$(mktemp -d "$BATS_TEST_TMPDIR/bin.XXXX")
  IFS=: read -ra folders <<<"$PATH"
  for folder in "${folders[@]}"; do
    # The first of a name wins, as on PATH; ln's complaint about the later ones is no news.
    if [[ -d $folder ]]; then ln -s "$folder"/* "$bin" 2>/dev/null || true; fi
  done
  for name; do rm -f "$bin/$name"; done
  echo "$bin"
}

# script FILE BODY: writes a small command.
script() {
  mkdir -p "$(dirname "$1")"
  rm -f "$1" # never write through a link to a real command
  printf '#!/bin/sh\n%s\n' "$2" >"$1"
  chmod +x "$1"
}

# Prints a folder of compilers that only print their commands, and pass on what the Makefiles ask.
# Like the real ones they need their objects and leave a file, so the order of the steps matters.
printing_compilers() {
  local name bin=$BATS_TEST_TMPDIR/compilers
  for name in nvcc clang++ g++ mpicxx mpicc mpifort ar ld objcopy; do
    script "$bin/$name" "
      case \$1 in -dryrun | --list* | -show | -dumpversion) exec env PATH='$PATH' $name \"\$@\" ;; esac
      echo $name \"\$@\"
      for word; do
        case \$before,\$word in
          -o,* | rcs,*) : >\$word ;;
          *,-*) ;;
          *.[oa] | *.so.1) ls \$word >/dev/null || exit ;;
        esac
        before=\$word
      done"
  done
  echo "$bin"
}

# Prints the prefix of a toolchain that has been fetched, or fails. Tests fetch nothing.
fetched() {
  "$ROOT/scripts/toolchain" --no-fetch "$1" 2>/dev/null
}

# use TOOLCHAIN...: puts them first on PATH.
use() {
  local name prefix
  for name; do
    prefix=$(fetched "$name") || skip "needs scripts/toolchain $name"
    PATH=$prefix/bin:$PATH
  done
}

# nvcc_setting NAME: the flags that nvcc gives the host compiler under that name.
nvcc_setting() { nvcc -dryrun -E -x cu /dev/null 2>&1 | sed -n "s/.* $1=//p" | tr -d '"'; }

# build_standin NAME: compiles NAME.c into a library to preload, in the test file's folder.
build_standin() {
  local headers
  read -ra headers < <(nvcc_setting INCLUDES)
  mpicc -shared -fPIC "${headers[@]}" "$STANDINS/$1.c" -o "$BATS_FILE_TMPDIR/$1.so"
}

# pretend WORDS RANKS PROGRAM ARGUMENT...: runs it on the GPUs and the MPI of pretend_gpus.c.
# A real GPU is hidden, or it would be given kernels whose pointers are pretended.
pretend() {
  on_ranks "$2" env CUDA_VISIBLE_DEVICES= LD_PRELOAD="$BATS_FILE_TMPDIR/pretend_gpus.so" PRETEND="$1" "${@:3}"
}
