// What a block of kThreads does to one square, in both the tuned and the flat variant. Every
// function here must be called by the whole block.
#pragma once

#include "dwell.cuh"
#include "kernels.hpp"

// The dwells along the five rows and five columns that bound a square's parts, in shared memory.
// Each line is evaluated once and serves the parts on both its sides.
template <int Size>
class Lattice {
 public:
  __device__ void evaluate_border(const Canvas& canvas, Square square) {
    evaluate_lines(canvas, square, 0, kSplit, 2);
  }

  __device__ void evaluate_inner_lines(const Canvas& canvas, Square square) {
    evaluate_lines(canvas, square, 1, 1, kSplit - 1);
  }

  __device__ void evaluate_all_lines(const Canvas& canvas, Square square) {
    evaluate_lines(canvas, square, 0, 1, kSplit + 1);
  }

  // The dwell to fill the whole square with, or kMixed.
  __device__ int judge_whole(const Canvas& canvas, Square square) const {
    const int dwell = rows_[0][0];
    const bool same = sides_equal(dwell, 0, 0, kSplit, threadIdx.x, kThreads);
    return __syncthreads_and(same) && canvas.can_fill(square, dwell) ? dwell : kMixed;
  }

  // The same for each part, into verdicts[kParts] in shared memory.
  __device__ void judge_parts(const Canvas& canvas, Square square, int* verdicts) const {
    constexpr int kTeam = kThreads / kParts;
    const int part = threadIdx.x / kTeam;
    const int member = threadIdx.x % kTeam;
    const int column = part % kSplit;
    const int row = part / kSplit;
    const int dwell = rows_[row][column * kPartSize];
    if (member == 0) verdicts[part] = canvas.can_fill(square.part(part), dwell) ? dwell : kMixed;
    __syncthreads();
    if (!sides_equal(dwell, column, row, 1, member, kTeam)) verdicts[part] = kMixed;
    __syncthreads();
  }

 private:
  static constexpr int kPartSize = Size / kSplit;
  static constexpr int kLength = Size + 1;

  // Rows and columns number first, first + gap, ..., `count` of each.
  __device__ void evaluate_lines(const Canvas& canvas, Square square, int first, int gap,
                                 int count) {
    for (int i = threadIdx.x; i < 2 * count * kLength; i += kThreads) {
      const bool is_row = i < count * kLength;
      const int line = first + i / kLength % count * gap;
      const int along = i % kLength;
      const int across = line * kPartSize;
      const Pixel pixel = is_row ? square.at(along, across) : square.at(across, along);
      (is_row ? rows_ : columns_)[line][along] = dwell_of(canvas, pixel);
    }
    __syncthreads();
  }

  // Checks one team member's share of the border around `parts` x `parts` parts.
  __device__ bool sides_equal(int dwell, int column, int row, int parts, int member,
                              int team) const {
    bool same = true;
    for (int i = member; i <= parts * kPartSize; i += team) {
      const int x = column * kPartSize + i;
      const int y = row * kPartSize + i;
      same = same && rows_[row][x] == dwell && rows_[row + parts][x] == dwell &&
             columns_[column][y] == dwell && columns_[column + parts][y] == dwell;
    }
    return same;
  }

  int rows_[kSplit + 1][kLength];
  int columns_[kSplit + 1][kLength];
};

// Gives each of the tile's cells the dwell to fill it with, or kMixed, in verdicts[kParts].
__device__ inline void judge_cells(const Canvas& canvas, Square tile, int* verdicts) {
  __shared__ Lattice<kTileSize> lattice;
  lattice.evaluate_border(canvas, tile);
  const int dwell = lattice.judge_whole(canvas, tile);
  if (dwell == kMixed) {
    lattice.evaluate_inner_lines(canvas, tile);
    lattice.judge_parts(canvas, tile, verdicts);
  } else {
    if (threadIdx.x < kParts) verdicts[threadIdx.x] = dwell;
    __syncthreads();
  }
}

// Stores four pixels at a time. dwell_at(x, y) gives their dwell, or kMixed to leave them.
template <typename DwellAt>
__device__ void fill_cell(int* corner, const DwellAt& dwell_at) {
#pragma unroll
  for (int done = 0; done < kCellSize * kCellSize; done += 4 * kThreads) {
    const int i = done + 4 * threadIdx.x;
    const int x = i % kCellSize;
    const int y = i / kCellSize;
    const int dwell = dwell_at(x, y);
    if (dwell == kMixed) continue;
    *reinterpret_cast<int4*>(corner + y * kTileSize + x) = make_int4(dwell, dwell, dwell, dwell);
  }
}

// A warp is as slow as its slowest pixel, so it takes a compact patch of 8 x 4, whose dwells differ
// less than those of a row.
__device__ inline Pixel my_place_in_leaf() {
  static_assert(kThreads == kLeafSize * kLeafSize);
  constexpr int kPatchWidth = 8;
  const int row = threadIdx.x / kPatchWidth;
  const int column = threadIdx.x % kPatchWidth;
  return {row / kLeafSize * kPatchWidth + column, row % kLeafSize};
}

__device__ inline void draw_cell(const Canvas& canvas, int* dwells, Cell cell) {
  int* const corner = dwells + canvas.offset(cell.corner);
  if (cell.dwell != kMixed) {
    fill_cell(corner, [&](int, int) { return cell.dwell; });
    return;
  }

  __shared__ Lattice<kCellSize> lattice;
  __shared__ int verdicts[kParts];
  const Square square{cell.corner, kCellSize};
  lattice.evaluate_all_lines(canvas, square);
  lattice.judge_parts(canvas, square, verdicts);
  fill_cell(corner, [&](int x, int y) { return verdicts[y / kLeafSize * kSplit + x / kLeafSize]; });

  const Pixel place = my_place_in_leaf();
  for (int leaf = 0; leaf < kParts; ++leaf) {
    if (verdicts[leaf] != kMixed) continue;
    const int x = leaf % kSplit * kLeafSize + place.x;
    const int y = leaf / kSplit * kLeafSize + place.y;
    corner[y * kTileSize + x] = dwell_of(canvas, square.at(x, y));
  }
}
