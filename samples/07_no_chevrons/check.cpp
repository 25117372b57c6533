#include "check.hpp"

#include <algorithm>
#include <numeric>

#include "common/parallel.hpp"
#include "per_pixel.hpp"
#include "subdivide.hpp"

namespace {

Tally check_patch(const Canvas& canvas, Patch patch, const std::vector<int>& dwells) {
  const Pixel corner = patch.square.corner;
  const int* const stored = &dwells[canvas.offset(corner)];
  const std::vector<Pixel> pixels = pixels_in(canvas, patch.square);
  const std::vector<int> expected = dwells_of(canvas, pixels);

  Tally tally;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const int dwell = stored[(pixels[i].y - corner.y) * kTileSize + pixels[i].x - corner.x];
    if (dwell == canvas.max_dwell) ++tally.in_set;
    if (dwell == expected[i]) continue;
    const bool filled = patch.dwell != kMixed && dwell == patch.dwell;
    ++(filled ? tally.missed : tally.wrong);
  }
  return tally;
}

}  // namespace

Tally operator+(const Tally& a, const Tally& b) {
  return {a.in_set + b.in_set, a.missed + b.missed, a.wrong + b.wrong};
}

Tally check(const Canvas& canvas, const std::vector<int>& dwells,
            const std::function<void()>& tile_done) {
  std::vector<Tally> tallies(canvas.my_tiles());
  parallel_for(canvas.my_tiles(), [&](Range tiles) {
    for (int tile = tiles.begin; tile < tiles.end; ++tile) {
      for (const Patch patch : subdivide(canvas, canvas.my_tile(tile))) {
        tallies[tile] = tallies[tile] + check_patch(canvas, patch, dwells);
      }
      tile_done();
    }
  });
  return std::accumulate(tallies.begin(), tallies.end(), Tally{});
}

// Where two bulbs of the set touch, the gap between them narrows to less than a pixel, and can slip
// between the pixels of a border. Such a thread may run right across a small picture, and take far
// more than 0.01% of it. Float allows no zoom that makes one longer than a few thousand pixels.
std::int64_t tolerated_misses(const Canvas& canvas) {
  constexpr int kLongestThread = 10'000;
  const std::int64_t one_thread = std::min(canvas.width + canvas.height, kLongestThread);
  return std::max(std::int64_t{canvas.width} * canvas.height / 10'000, one_thread);
}

bool acceptable(const Canvas& canvas, const Tally& tally) {
  return tally.wrong == 0 && tally.missed <= tolerated_misses(canvas);
}
