// The root reads or makes up a portfolio and deals it out. Each rank prices and checks its share.

#include <numeric>

#include "common/memory.hpp"
#include "common/output_file.hpp"
#include "common/parallel.hpp"
#include "common/program.hpp"
#include "common/progress.hpp"
#include "gpu_pricer.hpp"
#include "portfolio.hpp"
#include "reference.hpp"
#include "sheet/option_sheet.hpp"

namespace {

struct Settings {
  std::string input;
  std::string output;
  int count = 1000;
  StyleMix mix = StyleMix::mixed;
  std::uint64_t seed = 1;
  int steps = 1000;
};

// The whole portfolio on the root, and an empty one elsewhere.
OptionSheet load_portfolio(Job& job, const Settings& settings) {
  if (settings.input.empty()) {
    // The root holds every option, and the ranks hold one more copy between them.
    const double bytes = (sizeof(Option) + 2.0 * sizeof(double)) * settings.count;
    require_memory(job, "--count " + std::to_string(settings.count),
                   2 * bytes / job.ranks_on_host(), bytes / job.ranks());
  }
  OptionSheet sheet;
  job.together([&] {
    if (!job.is_root()) return;
    if (!settings.output.empty()) check_output_path(settings.output, settings.input);
    if (settings.input.empty()) {
      sheet.options = generate_options(settings.count, settings.mix, settings.seed);
    } else {
      sheet = read_option_sheet(settings.input);
    }
  });
  return sheet;
}

std::vector<double> price_on_cpu(const Job& job, const std::vector<Option>& options, int steps) {
  const auto count = static_cast<std::int64_t>(options.size());
  Progress progress(job, job.on_gpu() ? "verifying" : "pricing", count);
  std::vector<double> prices(count);
  parallel_for(count, [&](Range range) {
    for (std::int64_t i = range.begin; i < range.end; ++i) {
      prices[i] = reference_price(options[i], steps);
    }
    progress.advance(range.size());
  });
  return prices;
}

std::vector<double> price_on_gpu(Job& job, const std::vector<Option>& options, int steps,
                                 Timing& timing) {
  const Progress progress(job, "pricing");
  GpuPricer pricer(options);
  timing = measure(job, [&] { pricer.poison(); }, [&] { pricer.price(steps); });
  return pricer.download();
}

Outcome solve(Job& job, const Settings& settings) {
  const OptionSheet sheet = load_portfolio(job, settings);
  const std::vector<Option> mine =
      job.exchange(sheet.options, balanced_counts(sheet.options, job.ranks()));

  Outcome outcome;
  std::vector<double> prices;
  bool right = true;
  if (job.on_gpu()) {
    prices = price_on_gpu(job, mine, settings.steps, outcome.timing);
    right = all_agree(mine, prices, price_on_cpu(job, mine, settings.steps));
  } else {
    outcome.timing = measure(job, [] {}, [&] { prices = price_on_cpu(job, mine, settings.steps); });
  }

  // Only the root gets the prices, and adds them in one order whatever the number of ranks.
  prices = job.gather(prices);
  outcome.verified = job.all(right && all_free_of_arbitrage(sheet.options, prices));
  outcome.result.add("options", prices.size())
      .add("total_value", std::accumulate(prices.begin(), prices.end(), 0.0));

  job.together([&] {
    if (!job.is_root() || !outcome.verified || settings.output.empty()) return;
    write_whole_file(settings.output, [&](std::ostream& out) { write_priced(out, sheet, prices); });
  });
  return outcome;
}

void refuse_two_sources(const Options& options) {
  for (const std::string name : {"count", "style", "seed"}) {
    if (options.given("input") && options.given(name)) {
      throw BadInput("--" + name + " is for generated options, and cannot go with --input");
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  Settings settings;
  Options options("options", "Prices European options by formula and American ones on lattices.");
  options.file("input", settings.input,
               "CSV of type, style, spot, strike, rate, dividend, volatility, years");
  options.file("output", settings.output, "write the options here as CSV, with a price column");
  options.number("steps", settings.steps, 1, kMaxSteps, "of each lattice");
  options.number("count", settings.count, 1, 1'000'000'000, "options to generate");
  options.choice("style", settings.mix, "mixed|european|american", "of the generated options");
  options.number("seed", settings.seed, 0, UINT64_MAX, "of the generated options");
  return run_program(argc, argv, options, [&](Job& job) {
    job.together([&] { refuse_two_sources(options); });
    return solve(job, settings);
  });
}
