// Decides how far to split the subtrees before searching them, for the tuned and flat variants.
//
// A few thousand openings of very different sizes cannot keep a GPU busy, but millions of small
// subtrees can. So each round replaces the oldest tasks in the queue by their children. How many
// children they have is known only afterwards, and decides the next round.
#pragma once

#include "variants.hpp"

constexpr int kEnoughTasks = 4'000'000;
constexpr int kFewRows = 8;  // A smaller subtree costs more to queue than to search.
constexpr int kMaxRounds = 16;

// The tasks that wait are those from `head` up to `tail`.
struct Plan {
  int head;
  int tail;
  int most_missing;  // No waiting task lacks more queens, and so none has more children.
  int round;

  HOST_DEVICE int waiting() const { return tail - head; }

  // How many tasks to split now: all, or as many as cannot overflow the queue. 0 means search.
  HOST_DEVICE int batch() const {
    if (waiting() >= kEnoughTasks || most_missing <= kFewRows || round == kMaxRounds) return 0;
    const int fit = (kQueueSize - tail) / most_missing;
    return fit < waiting() ? fit : waiting();
  }

  // The plan once batch() tasks have been split. Its tail is then to be read from the counters.
  HOST_DEVICE Plan after_split() const {
    const bool all_split = batch() == waiting();
    return {head + batch(), tail, all_split ? most_missing - 1 : most_missing, round + 1};
  }
};

// Before the first round, the openings wait. Each has three or four queens, or all that there are.
inline Plan first_plan(const Work& work) {
  return {0, work.opening_count, work.n > 3 ? work.n - 3 : 0, 0};
}
