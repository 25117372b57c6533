// Splits a number of items into contiguous shares.
#pragma once

#include <algorithm>
#include <cstdint>

struct Range {
  std::int64_t begin;
  std::int64_t end;

  constexpr std::int64_t size() const { return end - begin; }
};

// Shares differ in size by at most one. With more parts than items, the last ones are empty.
constexpr Range share_of(std::int64_t items, std::int64_t part, std::int64_t parts) {
  const std::int64_t size = items / parts;
  const std::int64_t larger = items % parts;
  const std::int64_t begin = part * size + std::min(part, larger);
  return {begin, begin + size + (part < larger ? 1 : 0)};
}
