// The three versions of a sample's GPU work, which share one driver and one checker.
#pragma once

#include "options.hpp"

enum class Variant { tuned, plain, flat };

inline void add_variant_option(Options& options, Variant& variant) {
  options.choice("variant", variant, "tuned|plain|flat", "fast CDP, short CDP, or no CDP");
}
