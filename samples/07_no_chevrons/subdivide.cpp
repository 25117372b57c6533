#include "subdivide.hpp"

#include <algorithm>

#include "common/parallel.hpp"
#include "per_pixel.hpp"

namespace {

int common_dwell(const Canvas& canvas, Square square) {
  std::vector<Pixel> border(square.border_length());
  for (int step = 0; step < square.border_length(); ++step) border[step] = square.on_border(step);
  const std::vector<int> dwells = dwells_of(canvas, border);
  const auto [low, high] = std::minmax_element(dwells.begin(), dwells.end());
  return *low == *high && canvas.can_fill(square, *low) ? *low : kMixed;
}

void render(const Canvas& canvas, Patch patch, std::vector<int>& dwells) {
  const std::vector<Pixel> pixels = pixels_in(canvas, patch.square);
  const std::vector<int> values = patch.dwell == kMixed
                                      ? dwells_of(canvas, pixels)
                                      : std::vector<int>(pixels.size(), patch.dwell);
  for (std::size_t i = 0; i < pixels.size(); ++i) dwells[canvas.offset(pixels[i])] = values[i];
}

}  // namespace

std::vector<Patch> subdivide(const Canvas& canvas, Square square) {
  if (!canvas.shows(square.corner)) return {};
  const int dwell = common_dwell(canvas, square);
  if (dwell != kMixed || square.size == kLeafSize) return {{square, dwell}};

  std::vector<Patch> patches;
  for (int index = 0; index < kParts; ++index) {
    const std::vector<Patch> more = subdivide(canvas, square.part(index));
    patches.insert(patches.end(), more.begin(), more.end());
  }
  return patches;
}

void render_on_cpu(const Canvas& canvas, std::vector<int>& dwells) {
  parallel_for(canvas.my_tiles(), [&](Range tiles) {
    for (int tile = tiles.begin; tile < tiles.end; ++tile) {
      for (const Patch patch : subdivide(canvas, canvas.my_tile(tile))) {
        render(canvas, patch, dwells);
      }
    }
  });
}
