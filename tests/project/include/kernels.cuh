#pragma once

__device__ int square(int side);
__global__ void child(int* result, int side);
