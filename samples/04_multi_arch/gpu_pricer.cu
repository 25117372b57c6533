// The parent kernel. A European option is a formula, so one thread prices it on the spot. An
// American one needs a lattice, so each block collects those and launches one child for them all.

#include <algorithm>

#include "common/host_device.hpp"
#include "gpu_pricer.hpp"
#include "lattice.cuh"

namespace {

constexpr int kThreads = 256;
constexpr int kMaxBlocks = 128;
static_assert(kMaxBlocks <= kMaxPendingLaunches, "each block launches one child at most");

__device__ double black_scholes(const Option& option) {
  const double sign = option.type == Type::call ? 1 : -1;
  const double spot = option.spot * exp(-option.dividend * option.years);
  const double strike = option.strike * exp(-option.rate * option.years);
  const double deviation = option.volatility * sqrt(option.years);
  if (deviation == 0) return fmax(sign * (spot - strike), 0.0);

  const double d1 = log(spot / strike) / deviation + deviation / 2;
  const double d2 = d1 - deviation;
  return fmax(sign * (spot * normcdf(sign * d1) - strike * normcdf(sign * d2)), 0.0);
}

// Each block takes `share` options, and has the same stretch of `queue` to itself.
__global__ void price_portfolio(const Option* options, int count, int share, int steps, int* queue,
                                double* prices, LaunchLog log) {
  __shared__ int queued;
  if (threadIdx.x == 0) queued = 0;
  __syncthreads();

  const int begin = blockIdx.x * share;
  const int end = min(begin + share, count);
  for (int i = begin + threadIdx.x; i < end; i += blockDim.x) {
    if (options[i].style == Style::american) {
      queue[begin + atomicAdd(&queued, 1)] = i;
    } else {
      prices[i] = black_scholes(options[i]);
    }
  }

  // A child sees what its launching thread saw, so the barrier shows it the whole block's queue.
  __syncthreads();
  if (threadIdx.x == 0 && queued > 0) {
    launch_lattices({options, queue + begin, queued, steps, prices}, log);
  }
}

}  // namespace

void GpuPricer::price(int steps) {
  const int count = static_cast<int>(options_.size());
  if (count == 0) return;

  const int share = std::max(kThreads, divide_up(count, kMaxBlocks));
  price_portfolio<<<divide_up(count, share), kThreads>>>(
      options_.data(), count, share, steps, queue_.data(), prices_.data(), monitor_.log());
  monitor_.wait();
}
