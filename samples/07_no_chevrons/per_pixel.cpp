#include "per_pixel.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

// Plain x86-64 has no fused multiply-add, so have the loader pick a version for the CPU at hand.
#ifdef __x86_64__
#define FOR_EACH_CPU __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define FOR_EACH_CPU
#endif

namespace {

constexpr int kLanes = 64;
constexpr int kSteps = 4;

// Points that are iterated side by side, laid out for the compiler to vectorise. All is float, even
// the counts, which are exact up to 2^24.
struct Batch {
  float c_re[kLanes];
  float c_im[kLanes];
  float re[kLanes];
  float im[kLanes];
  float inside[kLanes];  // 1 until the point escapes, then 0.
  float dwell[kLanes];
};

// Takes every point kSteps further, and returns whether any has yet to escape.
FOR_EACH_CPU bool advance(Batch& batch) {
  for (int lane = 0; lane < kLanes; ++lane) {
    float re = batch.re[lane];
    float im = batch.im[lane];
    float inside = batch.inside[lane];
    float dwell = batch.dwell[lane];
    for (int step = 0; step < kSteps; ++step) {
      inside = fmaf(re, re, im * im) < 4 ? inside : 0;
      dwell += inside;
      const float next_re = fmaf(re, re, fmaf(-im, im, batch.c_re[lane]));
      im = fmaf(2 * re, im, batch.c_im[lane]);
      re = next_re;
    }
    batch.re[lane] = re;
    batch.im[lane] = im;
    batch.inside[lane] = inside;
    batch.dwell[lane] = dwell;
  }

  int remaining = 0;
  for (const float inside : batch.inside) remaining += static_cast<int>(inside);
  return remaining > 0;
}

FOR_EACH_CPU void evaluate(const Canvas& canvas, const Pixel* pixels, int count, int* dwells) {
  Batch batch{};
  for (int lane = 0; lane < count; ++lane) {
    batch.re[lane] = batch.c_re[lane] = canvas.re(pixels[lane].x);
    batch.im[lane] = batch.c_im[lane] = canvas.im(pixels[lane].y);
    batch.inside[lane] = 1;
  }
  for (int steps = 0; steps < canvas.max_dwell; steps += kSteps) {
    if (!advance(batch)) break;
  }
  for (int lane = 0; lane < count; ++lane) {
    dwells[lane] = std::min(static_cast<int>(batch.dwell[lane]), canvas.max_dwell);
  }
}

}  // namespace

std::vector<Pixel> pixels_in(const Canvas& canvas, Square square) {
  const int width = std::clamp(canvas.width - square.corner.x, 0, square.size);
  const int height = std::clamp(canvas.height - square.corner.y, 0, square.size);
  std::vector<Pixel> pixels(width * height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) pixels[y * width + x] = square.at(x, y);
  }
  return pixels;
}

std::vector<int> dwells_of(const Canvas& canvas, const std::vector<Pixel>& pixels) {
  const int count = static_cast<int>(pixels.size());
  std::vector<int> dwells(count);
  for (int first = 0; first < count; first += kLanes) {
    evaluate(canvas, &pixels[first], std::min(kLanes, count - first), &dwells[first]);
  }
  return dwells;
}
