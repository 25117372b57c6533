// An opening is a cross: the queens of the two rows and the two columns beside the board's centre.
// Turning or mirroring a solution turns or mirrors its cross, so of up to eight such crosses only
// one is searched, and its count is multiplied. The lines along the edges would serve too, but
// central queens attack more squares, and leave a smaller tree.

#include "openings.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <tuple>

namespace {

constexpr int kSymmetries = 8;

struct Square {
  int row;
  int column;
};

// Where the queens stand along their lines. One queen may serve both a row and a column.
struct Cross {
  int upper;
  int lower;
  int left;
  int right;
};

using Queens = std::array<Square, 4>;

Queens queens_of(const Cross& cross, int n) {
  const int first = std::max(n / 2 - 1, 0);
  const int second = n - 1 - first;
  return {
      {{first, cross.upper}, {second, cross.lower}, {cross.left, first}, {cross.right, second}}};
}

bool attack(Square a, Square b) {
  const int rows = std::abs(a.row - b.row);
  const int columns = std::abs(a.column - b.column);
  if (rows == 0 && columns == 0) return false;
  return rows == 0 || columns == 0 || rows == columns;
}

bool peaceful(const Queens& queens) {
  for (std::size_t i = 0; i < queens.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (attack(queens[i], queens[j])) return false;
    }
  }
  return true;
}

Cross transposed(const Cross& cross) {
  return {cross.left, cross.right, cross.upper, cross.lower};
}

Cross mirrored(const Cross& cross, int n) {
  return {n - 1 - cross.upper, n - 1 - cross.lower, cross.right, cross.left};
}

// The image that sorts first is searched: the one whose queens stand highest, and so prune
// earliest.
auto sort_key(const Cross& cross) {
  return std::make_tuple(cross.left + cross.right, cross.left, cross.upper, cross.lower);
}

// The number of different images of a cross, or 0 if another of them is to be searched.
int weight_of(const Cross& cross, int n) {
  int same = 1;
  Cross image = cross;
  for (int step = 1; step < kSymmetries; ++step) {  // Two reflections, in turn, reach all images.
    image = step % 2 == 0 ? mirrored(image, n) : transposed(image);
    if (sort_key(image) < sort_key(cross)) return 0;
    if (sort_key(image) == sort_key(cross)) ++same;
  }
  return kSymmetries / same;
}

Columns diagonal_attacks(const Queens& queens, int row) {
  Columns attacked = 0;
  for (const Square& queen : queens) {
    const Columns column = Columns{1} << queen.column;
    const int distance = std::abs(queen.row - row);
    attacked |= (column << distance) | (column >> distance);
  }
  return attacked;
}

Columns free_columns(const Queens& queens, int n) {
  Columns free = (Columns{1} << n) - 1;
  for (const Square& queen : queens) free &= ~(Columns{1} << queen.column);
  return free;
}

Opening make_opening(const Queens& queens, int weight, int n) {
  Opening opening{free_columns(queens, n), weight, {}};
  std::array<bool, DFS_MAX_N> filled{};
  for (const Square& queen : queens) filled[queen.row] = true;

  int missing = count_of(opening.free);
  int previous = 0;
  for (int row = 0; row < n; ++row) {
    if (filled[row]) continue;
    opening.rows[missing--] = Row(opening.free & ~diagonal_attacks(queens, row), row - previous);
    previous = row;
  }
  return opening;
}

}  // namespace

std::vector<Opening> deal_openings(int n, int part, int parts) {
  std::vector<Opening> hand;
  // Openings of three queens have far larger trees than those of four, and are a pile of their own.
  std::array<int, DFS_MAX_N> dealt{};
  const auto deal = [&](const Cross& cross) {
    const int weight = weight_of(cross, n);
    if (weight == 0) return;
    const Queens queens = queens_of(cross, n);
    if (!peaceful(queens)) return;
    const int pile = count_of(free_columns(queens, n));
    if (dealt[pile]++ % parts == part) hand.push_back(make_opening(queens, weight, n));
  };

  for (int left = 0; left < n; ++left) {
    for (int right = 0; right < n; ++right) {
      for (int upper = 0; upper < n; ++upper) {
        for (int lower = 0; lower < n; ++lower) deal({upper, lower, left, right});
      }
    }
  }
  return hand;
}
