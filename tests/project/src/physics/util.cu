#include "kernels.cuh"

__global__ void child(int* result, int side) {
  *result = square(side) + 1;
}
