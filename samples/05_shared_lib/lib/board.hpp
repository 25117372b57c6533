// A board in the middle of a search, as sets of columns: bit c stands for column c.
#pragma once

#include <cstdint>

#include "../include/dfs.h"
#include "common/host_device.hpp"

using Columns = std::uint32_t;

HOST_DEVICE inline int count_of(Columns columns) {
#ifdef __CUDA_ARCH__
  return __popc(columns);
#else
  return __builtin_popcount(columns);
#endif
}

// Removes the lowest column from the set, and returns it.
HOST_DEVICE inline Columns take_lowest(Columns& columns) {
  const Columns lowest = columns & -columns;
  columns ^= lowest;
  return lowest;
}

// A row that an opening has left empty. It is packed by hand: nvcc takes bit-fields apart by bytes.
class Row {
 public:
  Row() = default;
  Row(Columns safe, int gap) : bits_(safe | gap << DFS_MAX_N) {}

  // The columns that the opening's queens do not attack.
  HOST_DEVICE Columns safe() const { return bits_ & ((1U << DFS_MAX_N) - 1); }
  // How far it lies below the empty row before it.
  HOST_DEVICE int gap() const { return bits_ >> DFS_MAX_N; }

 private:
  std::uint32_t bits_;
};

// The first few queens of a search. The others are placed in the empty rows, from the top down.
struct Opening {
  Columns free;
  int weight;               // How many boards each completion stands for.
  Row rows[DFS_MAX_N + 1];  // rows[k] is the next to fill when k queens are missing.
};

// Aligned, so that a GPU moves it with one instruction.
struct alignas(16) Board {
  Columns free;     // With no queen yet. The board is complete when there are none.
  Columns rising;   // Attacked in the next row, along diagonals that run to higher columns...
  Columns falling;  // ...and to lower ones.
  Columns untried;  // Where the next row's queen can stand, and has not been tried.
};

HOST_DEVICE inline Columns candidates(const Board& board, Row row) {
  return row.safe() & board.free & ~(board.rising | board.falling);
}

HOST_DEVICE inline Board first_board(const Opening& opening) {
  Board board{opening.free, 0, 0, 0};
  board.untried = candidates(board, opening.rows[count_of(board.free)]);
  return board;
}

// The board with one more queen. `rows` is the opening's, or a copy that is quicker to read.
template <typename Rows>
HOST_DEVICE Board with_queen(const Board& board, Columns queen, const Rows& rows) {
  Board next;
  next.free = board.free ^ queen;
  const Row row = rows[count_of(next.free)];
  next.rising = (board.rising | queen) << row.gap();
  next.falling = (board.falling | queen) >> row.gap();
  next.untried = candidates(next, row);
  return next;
}
