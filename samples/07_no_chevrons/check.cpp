#include "check.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/parallel.hpp"
#include "per_pixel.hpp"

namespace {

Tally check_leaf(const Canvas& canvas, Square leaf, const std::vector<int>& dwells) {
  const std::vector<Pixel> pixels = pixels_in(canvas, leaf);
  const std::vector<int> expected = dwells_of(canvas, pixels);
  const int* const stored = &dwells[canvas.offset(leaf.corner)];

  Tally tally;
  int different = 0;
  bool filled = stored[0] >= 0 && stored[0] <= canvas.max_dwell;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const int row = pixels[i].y - leaf.corner.y;
    const int column = pixels[i].x - leaf.corner.x;
    const int dwell = stored[row * kTileSize + column];
    if (dwell == canvas.max_dwell) ++tally.in_set;
    if (dwell != expected[i]) ++different;
    if (dwell != stored[0]) filled = false;
  }
  (filled ? tally.missed : tally.wrong) = different;
  return tally;
}

Tally check_square(const Canvas& canvas, Square square, const std::vector<int>& dwells) {
  if (!canvas.shows(square.corner)) return {};
  if (square.size == kLeafSize) return check_leaf(canvas, square, dwells);
  Tally tally;
  for (int index = 0; index < kParts; ++index) {
    tally = tally + check_square(canvas, square.part(index), dwells);
  }
  return tally;
}

}  // namespace

Tally operator+(const Tally& a, const Tally& b) {
  return {a.in_set + b.in_set, a.missed + b.missed, a.wrong + b.wrong};
}

Tally check(const Canvas& canvas, const std::vector<int>& dwells) {
  std::vector<Tally> tallies(canvas.my_tiles());
  parallel_for(canvas.my_tiles(), [&](Range tiles) {
    for (int tile = tiles.begin; tile < tiles.end; ++tile) {
      tallies[tile] = check_square(canvas, canvas.my_tile(tile), dwells);
    }
  });
  return std::accumulate(tallies.begin(), tallies.end(), Tally{});
}

std::int64_t tolerated_misses(const Canvas& canvas) {
  const double pixels = static_cast<double>(canvas.width) * canvas.height;
  return static_cast<std::int64_t>(std::max(pixels / 10'000, std::sqrt(pixels)));
}

bool acceptable(const Canvas& canvas, const Tally& tally) {
  return tally.wrong == 0 && tally.missed <= tolerated_misses(canvas);
}
