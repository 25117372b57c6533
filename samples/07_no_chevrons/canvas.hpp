// The picture's geometry: where a pixel lies in the complex plane, the squares that Mariani-Silver
// subdivision cuts the picture into, and which rank keeps which pixel.
#pragma once

#include <cmath>
#include <cstddef>

#include "common/host_device.hpp"

// A tile splits into 4 x 4 cells and a cell into 4 x 4 leaves. All lie on one grid that starts at
// the picture's corner, so the result depends neither on the ranks nor on the variant.
constexpr int kSplit = 4;
constexpr int kParts = kSplit * kSplit;
constexpr int kLeafSize = 16;
constexpr int kCellSize = kLeafSize * kSplit;
constexpr int kTileSize = kCellSize * kSplit;
constexpr int kTilePixels = kTileSize * kTileSize;

constexpr int kMaxSide = 200'000;

// Stands for the dwell of a square that cannot be filled with one value.
constexpr int kMixed = -1;

struct Pixel {
  int x;
  int y;
};

// A square's border runs through its own first row and column and through those of its neighbours
// below and to the right, so neighbours share a side. It may reach past the picture's edge.
struct Square {
  Pixel corner;
  int size;

  HOST_DEVICE Pixel at(int x, int y) const { return {corner.x + x, corner.y + y}; }

  HOST_DEVICE Square part(int index) const {
    const int side = size / kSplit;
    return {at(index % kSplit * side, index / kSplit * side), side};
  }

  HOST_DEVICE int border_length() const { return 4 * size; }

  // Clockwise from the corner.
  HOST_DEVICE Pixel on_border(int step) const {
    const int along = step % size;
    if (step < size) return at(along, 0);
    if (step < 2 * size) return at(size, along);
    if (step < 3 * size) return at(size - along, size);
    return at(0, size - along);
  }
};

struct Canvas {
  int width;
  int height;
  float centre_re;
  float centre_im;
  float pitch;  // The side of a pixel in the complex plane.
  int max_dwell;
  int rank;
  int ranks;

  // The pixel's centre. Every product that is added to is an explicit fused multiply-add, here and
  // in the iteration, so that GPU and CPU round alike whatever their compilers would have fused.
  HOST_DEVICE float re(int x) const { return fmaf(x - 0.5F * (width - 1), pitch, centre_re); }
  HOST_DEVICE float im(int y) const { return fmaf(0.5F * (height - 1) - y, pitch, centre_im); }

  HOST_DEVICE bool shows(Pixel pixel) const { return pixel.x < width && pixel.y < height; }

  // The points of at least a given dwell form one patch without holes around the origin. So a
  // border of one dwell has only that dwell inside, unless it surrounds such a patch whole.
  HOST_DEVICE bool can_fill(Square square, int border_dwell) const {
    const Pixel first = square.corner;
    const Pixel last = square.at(square.size, square.size);
    const bool holds_origin =
        re(first.x) <= 0 && re(last.x) >= 0 && im(first.y) >= 0 && im(last.y) <= 0;
    return border_dwell == max_dwell || !holds_origin;
  }

  HOST_DEVICE int tiles_across() const { return divide_up(width, kTileSize); }
  HOST_DEVICE int all_tiles() const { return tiles_across() * divide_up(height, kTileSize); }

  // Tiles are dealt like cards, so every rank gets some from all over the picture. Each round
  // starts one rank further on, or a rank could be dealt the same column again and again.
  HOST_DEVICE int tile_dealt(int round) const { return round * ranks + (rank + round) % ranks; }

  HOST_DEVICE int my_tiles() const {
    const int full_rounds = all_tiles() / ranks;
    return full_rounds + (tile_dealt(full_rounds) < all_tiles() ? 1 : 0);
  }

  HOST_DEVICE Square my_tile(int round) const {
    const int tile = tile_dealt(round);
    return {{tile % tiles_across() * kTileSize, tile / tiles_across() * kTileSize}, kTileSize};
  }

  // A rank keeps its tiles whole, one after another, in rows of kTileSize.
  HOST_DEVICE std::size_t my_pixels() const { return std::size_t{kTilePixels} * my_tiles(); }

  HOST_DEVICE std::size_t offset(Pixel pixel) const {
    const int tile = pixel.y / kTileSize * tiles_across() + pixel.x / kTileSize;
    const int within = pixel.y % kTileSize * kTileSize + pixel.x % kTileSize;
    return std::size_t{kTilePixels} * (tile / ranks) + within;
  }
};
