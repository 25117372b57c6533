// Prices options on the current GPU.
#pragma once

#include <vector>

#include "common/device_array.hpp"
#include "common/launch_log.hpp"
#include "option.hpp"

class GpuPricer {
 public:
  explicit GpuPricer(const std::vector<Option>& options)
      : options_(options), queue_(options.size()), prices_(options.size()) {}

  // Makes every price NaN, so that one left unwritten fails verification.
  void poison() { prices_.fill_bytes(0xff); }

  void price(int steps);
  std::vector<double> download() const { return prices_.download(); }

 private:
  DeviceArray<Option> options_;
  DeviceArray<int> queue_;
  DeviceArray<double> prices_;
  LaunchMonitor monitor_;
};
