// What the library's three algorithms have in common. None of this is part of its interface.
#pragma once

#include <cstdint>
#include <memory>

#include "cdpsort.h"
#include "common/launch_log.hpp"

namespace cdpsort_detail {

using Key = std::uint32_t;

constexpr int kKeyBits = 32;
constexpr Key kLastKey = UINT32_MAX;  // Pads a block's keys, since it sorts to the end.

class Sorter {
 public:
  virtual ~Sorter() = default;

  // Starts sorting from 1 to `capacity` keys in GPU memory, and does not wait.
  virtual void launch(const Key* input, Key* output, int count, LaunchLog log) = 0;
};

std::unique_ptr<Sorter> make_tuned(int capacity);
std::unique_ptr<Sorter> make_plain(int capacity);
std::unique_ptr<Sorter> make_flat(int capacity);

}  // namespace cdpsort_detail
