// A CUDA stream that destroys itself. Its work waits for earlier work in the default stream.
#pragma once

#include <cuda_runtime.h>

#include "common/errors.hpp"

class Stream {
 public:
  Stream() { CUDA_CHECK(cudaStreamCreate(&stream_)); }
  ~Stream() { cudaStreamDestroy(stream_); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  cudaStream_t get() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
};
