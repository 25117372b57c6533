// Random numbers by position: item i gets the same value whichever rank or thread generates it.
#pragma once

#include <cstdint>

#include "host_device.hpp"

// SplitMix64's step: one-to-one, and every input bit reaches every output bit.
HOST_DEVICE constexpr std::uint64_t scramble(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

HOST_DEVICE constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  return scramble(scramble(seed) + index);
}

// Uniform in [0, 1).
HOST_DEVICE constexpr double random_unit(std::uint64_t seed, std::uint64_t index) {
  return static_cast<double>(random_bits(seed, index) >> 11) * 0x1p-53;
}
