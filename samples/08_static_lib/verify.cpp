#include "verify.hpp"

#include <algorithm>
#include <atomic>

#include "common/parallel.hpp"
#include "common/random.hpp"

namespace {

// JSON readers hold numbers as doubles, which are exact up to here.
constexpr std::uint64_t kChecksumModulus = std::uint64_t{1} << 53;

}  // namespace

// Both hashes are sums, so it does not matter how the keys are split between threads and ranks.
Summary summarize(const Keys& keys, std::int64_t first_position) {
  if (keys.empty()) return {};

  const auto count = static_cast<std::int64_t>(keys.size());
  std::atomic<std::uint64_t> content{0};
  std::atomic<std::uint64_t> checksum{0};
  parallel_for(count, [&](Range piece) {
    std::uint64_t piece_content = 0;
    std::uint64_t piece_checksum = 0;
    for (auto i = piece.begin; i < piece.end; ++i) {
      piece_content += scramble(keys[i]);
      piece_checksum += random_bits(keys[i], first_position + i);
    }
    content += piece_content;
    checksum += piece_checksum;
  });
  const bool ascending = std::is_sorted(keys.begin(), keys.end());
  return {count, ascending, keys.front(), keys.back(), content, checksum % kChecksumModulus};
}

Summary combine(const std::vector<Summary>& ranks) {
  Summary all;
  for (const Summary& next : ranks) {
    if (next.count == 0) continue;
    if (all.count == 0) all.first = next.first;
    all.count += next.count;
    all.ascending = all.ascending && next.ascending && all.last <= next.first;
    all.last = next.last;
    all.content += next.content;
    all.checksum = (all.checksum + next.checksum) % kChecksumModulus;
  }
  return all;
}

bool is_sorted_copy(const Summary& result, const Summary& input) {
  return result.ascending && result.count == input.count && result.content == input.content;
}
