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
  // point that has escaped never comes back, except by rounding, and then not below kSurelyInside.
  // One that has overflowed to NaN fails the test too.
  constexpr int kStride = 16;
  constexpr float kSurelyInside = 3.5F;
  float2 last_stride[kStride];  // In registers, once the loops over it are unrolled.
  while (true) {
#pragma unroll
    for (float2& passed : last_stride) {
      passed = z;
      z = step(z, c);
    }
    if (dwell + kStride >= canvas.max_dwell || !(squared_length(z) < kSurelyInside)) break;
    dwell += kStride;
  }

  bool inside = true;
#pragma unroll
  for (const float2 passed : last_stride) {
    inside &= squared_length(passed) < 4;
    if (inside) ++dwell;
  }

  // Only for the few that landed between kSurelyInside and 4.
  while (inside && dwell < canvas.max_dwell && squared_length(z) < 4) {
    z = step(z, c);
    ++dwell;
  }
  return min(dwell, canvas.max_dwell);
}
