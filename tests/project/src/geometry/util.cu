#include "kernels.cuh"

__device__ int square(int side) {
  return side * side;
}
