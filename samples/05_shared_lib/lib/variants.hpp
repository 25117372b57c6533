// What the three GPU variants are given. Each adds what it finds to counters->solutions.
#pragma once

#include "board.hpp"
#include "common/launch_log.hpp"

// A subtree that waits in the queue: a board, less what can be worked out from its opening.
struct alignas(16) Task {
  Columns free;
  Columns rising;
  Columns falling;
  int opening;
};

constexpr int kQueueSize = 6'000'000;  // 96 MB, for any n.

// All start at zero.
struct Counters {
  unsigned long long solutions;
  int queued;  // The tasks put in the queue.
  int taken;   // The tasks that the search has taken from it.
};

// The pointers are to GPU memory.
struct Work {
  int n;
  int opening_count;
  const Opening* openings;
  Task* queue;
  Counters* counters;
  int multiprocessors;
  LaunchLog log;
};

void launch_tuned(const Work& work);
void launch_plain(const Work& work);
void launch_flat(const Work& work);
