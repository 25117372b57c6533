#!/usr/bin/env bats

load helpers

SAMPLE=$ROOT/samples/07_no_chevrons
PROGRAM=$SAMPLE/build/mandelbrot

setup() { cd "$BATS_TEST_TMPDIR" || return; }

# pixel FILE WIDTH HEIGHT X Y: the red, green and blue of one pixel of a PPM.
pixel() {
  tail -c $((3 * $2 * $3)) "$1" | od -An -tu1 -j $((3 * ($5 * $2 + $4))) -N 3 | xargs
}

@test "the file that mpicxx compiles calls both MPI and cudaLaunchKernel, and holds no device code" {
  run nm "$PROGRAM.obj/main.cpp.o"
  assert_says 'U MPI_Allreduce'
  assert_says 'U cudaLaunchKernel'
  refute_says __cudaRegister
}

@test "the area is the set's, a little overshot" {
  on_ranks 2 "$PROGRAM" --size 1024 --max-dwell 4000
  assert_good
  assert_near "$(field area)" 1.5076 0.001
}

@test "with a dwell of 1 the area is that of the disc of radius 2" {
  on_ranks 1 "$PROGRAM" --size 1000 --view 0,0,5 --max-dwell 1
  assert_good
  assert_near "$(field area)" 12.566 0.005
}

@test "1, 2 and 3 ranks draw the same picture" {
  for ranks in 1 2 3; do
    on_ranks $ranks "$PROGRAM" --size 777x531 --outline --output $ranks.ppm
    assert_good
    field area >$ranks.area
    cmp 1.ppm $ranks.ppm
    cmp 1.area $ranks.area
  done
}

@test "every variant draws the CPU's picture, bit for bit" {
  needs_gpu
  for view in -0.75,0,2.5 -0.745,0.11,0.02 -1.9999,0,0.002 3,-2,900; do
    on_ranks 1 "$PROGRAM" --size 3001x2300 --view $view --max-dwell 333 --device cpu --output cpu.ppm
    for variant in tuned plain flat; do
      on_ranks 1 "$PROGRAM" --size 3001x2300 --view $view --max-dwell 333 --variant $variant \
        --output gpu.ppm
      assert_good
      cmp cpu.ppm gpu.ppm
    done
  done
}

@test "one pixel on three ranks" {
  on_ranks 3 "$PROGRAM" --size 1 --view 0,0,0.5 --output one.ppm
  assert_good
  assert_equal "$(field area)" 0.25
  cmp one.ppm <(printf 'P6\n1 1\n255\n\0\0\0')
}

@test "a strip along the real axis finds the set from -2 to 0.25, and an upright one passes" {
  on_ranks 2 "$PROGRAM" --size 5000x1 --view -0.75,0,0.001
  assert_good
  assert_near "$(field area)" 0.00225 0.000002
  on_ranks 2 "$PROGRAM" --size 3x5000 --view -0.1,0,0.002
  assert_good
}

@test "a set that one tile's border surrounds is not painted over" {
  on_ranks 1 "$PROGRAM" --size 256 --view 0,0,16
  assert_good
  assert_near "$(field area)" 1.51 0.08
}

@test "a view with no set in it has no area" {
  on_ranks 1 "$PROGRAM" --size 300 --view 5,5,1 --max-dwell 1000000
  assert_good
  assert_equal "$(field area)" 0
}

@test "a thread between two bulbs is reported, and tolerated" {
  on_ranks 1 "$PROGRAM" --size 42 --max-dwell 9721 --view -1.00053126,0.250032947,0.000471598
  assert_good
  assert_equal "$(field differing_pixels)" 29
}

@test "the picture has the imaginary axis upwards and the real one to the right" {
  on_ranks 2 "$PROGRAM" --size 400x300 --view 0.6,0.45,0.9 --output set.ppm
  assert_good
  assert_equal "$(head -n 3 set.ppm | xargs)" 'P6 400 300 255'
  assert_equal "$(pixel set.ppm 400 300 0 299)" '0 0 0'
  [[ $(pixel set.ppm 400 300 399 299) != '0 0 0' ]]
  [[ $(pixel set.ppm 400 300 20 0) != '0 0 0' ]]
}

@test "a stream gets a PPM" {
  "$PROGRAM" --size 9 --output set.ppm
  "$PROGRAM" --size 9 --output - | cmp - set.ppm
}

@test "--outline draws the first row and column of each square" {
  on_ranks 1 "$PROGRAM" --size 300 --view 0,0,0.1 --outline --output set.ppm
  assert_good
  assert_equal "$(pixel set.ppm 300 300 64 64)" '0 0 0'
  [[ $(pixel set.ppm 300 300 256 64) != '0 0 0' ]]
}

@test "a name that ends in .png gives a PNG of the right size" {
  mpicxx -E -include png.h -x c++ /dev/null &>/dev/null || skip 'needs libpng'
  on_ranks 2 "$PROGRAM" --size 300x200 --output set.PNG
  assert_good
  assert_equal "$(od -An -tx1 -N 24 set.PNG | tr -d ' \n')" \
    89504e470d0a1a0a0000000d494844520000012c000000c8
}

@test "what cannot be done is refused once, and writes nothing" {
  while IFS='|' read -r arguments message; do
    read -ra arguments <<<"$arguments"
    on_ranks 2 "$PROGRAM" "${arguments[@]}"
    assert_refused "$message"
  done <<'END'
--size 640x-1|'-1' is not a whole number from 1 to 200000
--view -1.5,0.5,-1,1|is not RE,IM,SPAN
--view -0.75,0.1,1e-9|give a span of 0.000493 or more
--max-dwell 0|from 1 to 1000000
--outline|--outline needs --output
--output set.jpg|must end in .ppm or .png
--size 40000 --output set.ppm|at most 1000000000 pixels
END
  run find . -name '*set*'
  assert_equal "$output" ''
}

@test "a size beyond memory is refused" {
  local megabytes=$(($(getconf _PHYS_PAGES) * $(getconf PAGESIZE) / 1000000))
  if has_gpu; then megabytes=$(nvidia-smi -i 0 --query-gpu=memory.total --format=csv,noheader,nounits); fi
  ((megabytes < 150000)) || skip 'this machine can hold the largest picture'
  on_ranks 2 "$PROGRAM" --size 200000
  assert_refused '--size 200000x200000 needs'
}

@test "one wrong pixel gives FAIL, and leaves the old picture" {
  copy_sample 07_no_chevrons
  mutate main.cpp 's/    counts = check_all/    if (job.is_root()) --dwells.back();\n&/'
  make
  echo old >set.ppm
  on_ranks 2 build/mandelbrot --size 256 --view 0,0,0.1 --output set.ppm
  assert_failed
  assert_equal "$(cat set.ppm)" old
}

@test "the Makefile alone builds a project whose C++ file launches a kernel from another file" {
  copy_small_project 07_no_chevrons
  cat >src/launch.cpp <<'END'
#include <cuda_runtime.h>
__global__ void parent();
cudaError_t launch() { return cudaLaunchKernel((const void*)parent, 1, 1, nullptr, 0, nullptr); }
END
  run make run PNG=0
  assert_status 0
  assert_says 'ranks=2 c=3 c++=3 cuda=3'
  grep -q '^mpicxx .* -c src/launch.cpp' <<<"$output"
  refute_says -lpng
}

@test "PNG=no goes without libpng, as PNG=0 does" {
  run -0 make -Bn -C "$ROOT/samples/07_no_chevrons" PNG=yes
  assert_says -DHAVE_LIBPNG
  assert_says -lpng
  run -0 make -Bn -C "$ROOT/samples/07_no_chevrons" PNG=no
  refute_says -DHAVE_LIBPNG
  refute_says -lpng
}
