// Lets the last of several blocks to finish a step go on with the next, such as launching one child
// for the work that they have all queued. No block waits for another.
//
// Every thread of each block calls one of these. The last block then sees all that the others wrote
// before their call. `arrived` starts at zero, and is zero again afterwards.
#pragma once

// True in the last block's first thread.
__device__ inline bool leads_last_block(unsigned* arrived, unsigned blocks) {
  __syncthreads();
  if (threadIdx.x != 0) return false;
  __threadfence();
  if (atomicInc(arrived, blocks - 1) != blocks - 1) return false;
  __threadfence();
  return true;
}

// True in all threads of the last block.
__device__ inline bool in_last_block(unsigned* arrived, unsigned blocks) {
  return __syncthreads_or(leads_last_block(arrived, blocks)) != 0;
}
