#!/usr/bin/env bats
# Each test breaks the real recipe in one place, and meets the error that docs/three-steps.md quotes.

load helpers

setup() {
  copy_sample 01_three_step
  make
}

# fails_with TEXT SED-SCRIPT
fails_with() {
  relink_with "$2"
  assert_status 2
  assert_says "$1"
}

@test "no -dc" {
  rm build/hello.obj/launch_tree.cu.o
  fails_with 'requires separate compilation mode' 's/ -dc \$</ -c $</'
}

@test "no device link" {
  fails_with "undefined reference to \`__cudaRegisterLinkedBinary_" '/^.(BUILD)..(TARGET):/s/ .(OBJ).dlink.o//'
}

@test "-dlink left off the middle step" {
  fails_with "undefined reference to \`main'" 's/ -dlink \$/ -rdc=true $/'
}

@test "no -lcudadevrt" {
  fails_with "undefined reference to \`__fatbinwrap_" 's/ -lcudadevrt//'
}

@test "no -lcudart" {
  fails_with "undefined reference to \`__cudaRegister" 's/ -lcudadevrt -lcudart/ -lcudadevrt/'
}

@test "libraries before objects" {
  fails_with "undefined reference to \`__fatbinwrap_" 's/\(.(filter %.o,..)\)\(.* -lcudart\)/\2 \1/'
}

@test "the two libraries link in either order" {
  relink_with 's/-lcudadevrt -lcudart/-lcudart -lcudadevrt/'
  assert_status 0
  assert_says '-lcudart -lcudadevrt'
}
