/* A stranger's project, into which the tests copy a Makefile. */
#ifndef PROJECT_H
#define PROJECT_H

#ifndef SCALE
#define SCALE 3
#endif

#ifdef __cplusplus
extern "C" {
#endif

int scale_in_c(void);
int scale_in_cuda(void);
int run_kernels(void); /* SCALE * SCALE + 1 from the GPU, or -1 without one. */

#ifdef __cplusplus
}
#endif

#endif
