/* libdfs: counts the ways to place n queens on an n x n board, on a GPU or on the CPU.
 * A caller needs a C compiler and -ldfs, and nothing of CUDA or MPI. */
#ifndef DFS_H
#define DFS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { DFS_MAX_N = 24 };
enum { DFS_CPU = -1 }; /* In place of a GPU's number. */

/* No function prints, throws or exits. One that does not return DFS_OK leaves its results alone. */
typedef enum { DFS_OK = 0, DFS_BAD_ARGUMENT = 1, DFS_FAILED = 2 } dfs_status;

/* Fast dynamic parallelism, short dynamic parallelism, or none. All give the same counts. */
typedef enum { DFS_TUNED = 0, DFS_PLAIN = 1, DFS_FLAT = 2 } dfs_variant;

/* A device and the memory for searching on it. One thread at a time may use a solver. */
typedef struct dfs_solver dfs_solver;

/* The number of visible GPUs: 0 if there is no CUDA driver or device. */
dfs_status dfs_count_gpus(int* gpus);

/* Makes a solver on GPU number `gpu`, or on DFS_CPU. This call and those that use the solver make
 * that GPU the current one of the calling thread, as cudaSetDevice does. */
dfs_status dfs_open(int gpu, dfs_solver** solver);

/* Frees a solver. NULL is allowed. */
void dfs_close(dfs_solver* solver);

/* Counts share number `part`, from 0, of `parts` shares that take about equally long. The shares
 * add up to the total whichever devices count them, given one version of the library. Use 0 and 1
 * for the whole board. Returns when the GPU is idle, the caller's own kernels included. */
dfs_status dfs_count_queens(dfs_solver* solver, dfs_variant variant, int n, int part, int parts,
                            uint64_t* solutions);

/* The GPU's name, or "CPU". It lives as long as the solver. */
dfs_status dfs_device_name(const dfs_solver* solver, const char** name);

/* The memory in use on the solver's GPU, by all processes. 0 on the CPU. */
dfs_status dfs_device_bytes(const dfs_solver* solver, uint64_t* bytes);

/* Why this thread's last unsuccessful call failed. It lives until the next one does. */
const char* dfs_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
