#include "cpu.hpp"

namespace {

std::uint64_t completions(Board board, const Opening& opening) {
  if (board.free == 0) return 1;
  std::uint64_t found = 0;
  while (board.untried != 0) {
    const Columns queen = take_lowest(board.untried);
    found += completions(with_queen(board, queen, opening.rows), opening);
  }
  return found;
}

}  // namespace

std::uint64_t count_on_cpu(const std::vector<Opening>& openings) {
  std::uint64_t solutions = 0;
  for (const Opening& opening : openings) {
    solutions += opening.weight * completions(first_board(opening), opening);
  }
  return solutions;
}
