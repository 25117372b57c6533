#include "pattern.hpp"

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace doctor {
namespace {

constexpr std::size_t kKeyBytes = 6;
constexpr int kBucketBits = 14;

// The last kKeyBytes bytes of a text that is fed in byte by byte.
class KeyWindow {
 public:
  void push(char byte) { bytes_ = bytes_ << 8 | static_cast<unsigned char>(byte); }

  std::size_t bucket() const {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;  // Fibonacci hashing
    const std::uint64_t key = bytes_ & ((std::uint64_t{1} << 8 * kKeyBytes) - 1);
    return key * kGoldenRatio >> (64 - kBucketBits);
  }

 private:
  std::uint64_t bytes_ = 0;
};

}  // namespace

Pattern::Pattern(std::string_view pattern) {
  for (std::size_t open = pattern.find('{'); open != pattern.npos; open = pattern.find('{')) {
    literals_.push_back(pattern.substr(0, open));
    pattern.remove_prefix(std::min(pattern.find('}', open), pattern.size() - 1) + 1);
  }
  literals_.push_back(pattern);
}

std::optional<Pattern::Captures> Pattern::match(std::string_view line) const {
  Captures captures;
  for (const std::string_view& literal : literals_) {
    const bool first = &literal == &literals_.front();
    const std::size_t at = literal.empty() && !first ? line.size() : line.find(literal);
    if (at == std::string_view::npos) return std::nullopt;
    if (!first) captures.push_back(line.substr(0, at));
    line.remove_prefix(at + literal.size());
  }
  return captures;
}

std::string_view Pattern::longest_literal() const {
  return *std::max_element(literals_.begin(), literals_.end(),
                           [](auto a, auto b) { return a.size() < b.size(); });
}

PatternSet::PatternSet() : is_used_(std::size_t{1} << kBucketBits) {}

void PatternSet::add(std::string_view pattern) {
  const std::string_view literal = patterns_.emplace_back(pattern).longest_literal();
  if (literal.size() < kKeyBytes) {
    throw std::logic_error("too little fixed text in the pattern " + std::string(pattern));
  }
  // Messages begin with common words ("error: "), so the middle makes the rarer key.
  KeyWindow window;
  for (const char byte : literal.substr((literal.size() - kKeyBytes) / 2, kKeyBytes)) {
    window.push(byte);
  }
  buckets_[window.bucket()].push_back(patterns_.size() - 1);
  is_used_[window.bucket()] = 1;
}

std::vector<Match> PatternSet::matches(std::string_view line) const {
  std::vector<Match> found;
  std::vector<std::size_t> tried;
  KeyWindow window;
  for (const char byte : line) {
    window.push(byte);
    if (is_used_[window.bucket()] == 0) continue;
    for (const std::size_t index : buckets_.at(window.bucket())) {
      if (std::find(tried.begin(), tried.end(), index) != tried.end()) continue;
      tried.push_back(index);
      if (auto captures = patterns_[index].match(line)) {
        found.push_back({index, line.find(patterns_[index].longest_literal()), *captures});
      }
    }
  }
  if (found.size() < 2) return found;
  std::sort(found.begin(), found.end(),
            [](const Match& a, const Match& b) { return a.index < b.index; });
  return found;
}

}  // namespace doctor
