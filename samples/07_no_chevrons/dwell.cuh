// The iteration z -> z^2 + c on the GPU.
#pragma once

#include "canvas.hpp"

__device__ inline float2 step(float2 z, float2 c) {
  return {fmaf(z.x, z.x, fmaf(-z.y, z.y, c.x)), fmaf(2 * z.x, z.y, c.y)};
}

__device__ inline float squared_length(float2 z) {
  return fmaf(z.x, z.x, z.y * z.y);
}

// How many of c, c^2 + c, ... come before the first with |z| >= 2, at most max_dwell.
__device__ inline int dwell_of(const Canvas& canvas, Pixel pixel) {
  const float2 c = {canvas.re(pixel.x), canvas.im(pixel.y)};
  float2 z = c;
  int dwell = 0;

  // Testing for escape costs as much as a step, so go in strides and test only where each lands. A
  // point that has escaped does not come back, but for rounding, which within one stride cannot
  // bring |z|^2 down from 4 to kSurelyInside. One that overflowed to NaN fails the test too.
  constexpr int kStride = 8;
  constexpr float kSurelyInside = 3.5F;
  while (dwell + kStride <= canvas.max_dwell) {
    float2 ahead = z;
#pragma unroll
    for (int i = 0; i < kStride; ++i) ahead = step(ahead, c);
    if (!(squared_length(ahead) < kSurelyInside)) break;
    z = ahead;
    dwell += kStride;
  }

  while (dwell < canvas.max_dwell && squared_length(z) < 4) {
    z = step(z, c);
    ++dwell;
  }
  return dwell;
}
