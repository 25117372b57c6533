// Each rank sorts its keys, the ranks exchange them, and each sorts what it received. The kernels
// are in a static library, of which this file sees only the C header.

#include <algorithm>
#include <memory>
#include <utility>

#include "cdpsort.h"
#include "common/device_array.hpp"
#include "common/memory.hpp"
#include "common/program.hpp"
#include "common/progress.hpp"
#include "common/variant.hpp"
#include "exchange.hpp"
#include "keys.hpp"
#include "verify.hpp"

namespace {

static_assert(int(Variant::tuned) == CDPSORT_TUNED && int(Variant::plain) == CDPSORT_PLAIN &&
              int(Variant::flat) == CDPSORT_FLAT);

// This rank's share of the sorted order.
struct Sorted {
  Keys keys;
  Timing timing;
};

void check(const char* library_error) {
  if (library_error != nullptr) throw std::runtime_error(library_error);
}

auto create_sorter(std::size_t capacity, Variant variant) {
  cdpsort* sorter = nullptr;
  check(cdpsort_create(&sorter, capacity, static_cast<int>(variant)));
  return std::unique_ptr<cdpsort, void (*)(cdpsort*)>(sorter, cdpsort_destroy);
}

Sorted sort_on_gpus(Job& job, const Keys& keys, std::int64_t total, Variant variant) {
  const auto sorter = create_sorter(keys.size(), variant);
  const DeviceArray<Key> input(keys);
  DeviceArray<Key> received(job.ranks() > 1 ? keys.size() : 0);
  DeviceArray<Key> output(keys.size());
  // Touching new host memory takes longer than the exchange itself, so all runs use the same.
  Keys sorted(output.size());
  Keys share(received.size());

  const auto poison = [&] { output.fill_bytes(0xa5); };
  const Timing timing = measure(job, poison, [&] {
    check(cdpsort_device(sorter.get(), input.data(), output.data(), keys.size()));
    if (job.ranks() == 1) return;
    output.download_into(sorted);
    share = exchange_keys(job, sorted, total, std::move(share));
    received.upload(share);
    check(cdpsort_device(sorter.get(), received.data(), output.data(), keys.size()));
  });
  output.download_into(sorted);
  return {std::move(sorted), timing};
}

Sorted sort_on_cpus(Job& job, const Keys& input, std::int64_t total) {
  Keys keys;
  const auto reset = [&] { keys = input; };
  const Timing timing = measure(job, reset, [&] {
    std::sort(keys.begin(), keys.end());
    if (job.ranks() == 1) return;
    keys = exchange_keys(job, keys, total);
    std::sort(keys.begin(), keys.end());
  });
  return {std::move(keys), timing};
}

void require_room(Job& job, std::int64_t total) {
  const std::string what = "--keys " + std::to_string(total);
  const std::int64_t count = job.share(total).size();
  const double bytes = static_cast<double>(count) * sizeof(Key);
  // Input and output on both sides, and the library's scratch; the exchange adds a copy to each.
  const int copies = job.ranks() > 1 ? 3 : 2;
  require_memory(job, what, copies * bytes, (copies + 1.25) * bytes);
  job.together([&] {
    if (count > CDPSORT_MAX_KEYS) throw BadInput(what + " is more than 2^30 a rank: add ranks");
  });
}

Outcome solve(Job& job, const KeySource& source, Variant variant) {
  require_room(job, source.total);
  const Progress progress(job, "sorting");
  const Range mine = job.share(source.total);
  const Keys input = generate_keys(source, mine);
  const Sorted sorted = job.on_gpu() ? sort_on_gpus(job, input, source.total, variant)
                                     : sort_on_cpus(job, input, source.total);

  const Summary before = combine(job.all_gather(summarize(input, mine.begin)));
  const Summary after = combine(job.all_gather(summarize(sorted.keys, mine.begin)));
  Outcome outcome;
  outcome.verified = is_sorted_copy(after, before) && sorted.keys.size() == input.size();
  outcome.timing = sorted.timing;
  outcome.result.add("keys", after.count).add("checksum", after.checksum);
  return outcome;
}

}  // namespace

int main(int argc, char** argv) {
  KeySource source;
  Variant variant = Variant::tuned;
  Options options("sort", "Sorts 32-bit keys across the ranks' GPUs.");
  options.number("keys", source.total, 1, 1LL << 40, "how many, at most 2^30 a rank");
  options.choice("distribution", source.distribution, "uniform|sorted|reversed|equal|zipf",
                 "of the generated keys");
  options.number("seed", source.seed, 0, UINT64_MAX, "of the generated keys");
  add_variant_option(options, variant);
  return run_program(argc, argv, options, [&](Job& job) { return solve(job, source, variant); });
}
