/* The CUDA side of the program, as C sees it. */
#ifndef COUNTER_H
#define COUNTER_H

enum {
  BLOCKS = 2,
  WARPS = 32,
  WARP_SIZE = 32,
  CHILD_THREADS = 32,
  CHILD_ADDS = 100, /* Each child thread adds 1, this many times. */
  LEADER_ADD = 5    /* Then each of the block's other warp leaders adds this, once. */
};

struct Counts {
  int total;
  int by_child[BLOCKS];    /* How much of the total each block's child has added. */
  int seen[BLOCKS][WARPS]; /* What by_child was when each warp leader took its turn. */
};

/* nvcc compiles a .cu file as C++, which would give the function a name that C cannot call. */
#ifdef __cplusplus
extern "C" {
#endif

/* Counts on the current GPU. Returns NULL, or what went wrong. */
const char* count_on_gpu(struct Counts* counts);

#ifdef __cplusplus
}
#endif

#endif
