// For code that both nvcc and the host compiler read.
#pragma once

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

// How many pieces of `size` it takes to hold `items`: the blocks of a grid, for one.
template <typename T, typename U>
HOST_DEVICE constexpr T divide_up(T items, U size) {
  return (items + size - 1) / size;
}
