// Each rank integrates its share of the panels. The root checks the sum against a closed form.

#include <mutex>

#include "common/memory.hpp"
#include "common/parallel.hpp"
#include "common/program.hpp"
#include "common/progress.hpp"
#include "gpu_integrator.hpp"
#include "reference.hpp"

namespace {

Sum integrate_on_cores(const Job& job, const Problem& problem, Range panels) {
  Progress progress(job, "integrating", panels.size());
  std::mutex mutex;
  Sum total;
  parallel_for(panels.size(), [&](Range part) {
    const Sum sum = integrate_on_cpu(problem, {panels.begin + part.begin, panels.begin + part.end});
    progress.advance(part.size());
    const std::lock_guard<std::mutex> lock(mutex);
    total = total + sum;
  });
  return total;
}

Outcome solve(Job& job, const Problem& problem) {
  const Range mine = job.share(problem.panels());
  Sum total;
  const auto poison = [&] { total.value = NAN; };

  Outcome outcome;
  if (job.on_gpu()) {
    require_memory(job, "the queue of intervals", 0, GpuIntegrator::kBytes);
    const Progress progress(job, "integrating");
    GpuIntegrator gpu;
    outcome.timing = measure(job, poison, [&] { total = job.sum(gpu.integrate(problem, mine)); });
  } else {
    outcome.timing =
        measure(job, poison, [&] { total = job.sum(integrate_on_cores(job, problem, mine)); });
  }

  const double mean = total.value / problem.count;
  const double error = total.error / problem.count;
  outcome.verified = !job.is_root() || meets_tolerance(problem, mean, error);
  outcome.result.add("value", mean).add("error", error).add("intervals", total.intervals);
  return outcome;
}

}  // namespace

int main(int argc, char** argv) {
  Problem problem;
  Options options("quadrature", "Integrates a function over [0, 1], refining where it is rough.");
  options.choice("integrand", problem.integrand, "smooth|peak|singularity|oscillation",
                 "what to integrate");
  options.number("tolerance", problem.tolerance, 1e-12, 1e-3,
                 "absolute, or relative for a value above 1");
  options.number("count", problem.count, 1, 10'000'000,
                 "integrals with different parameters, of which the mean is given");
  return run_program(argc, argv, options, [&](Job& job) { return solve(job, problem); });
}
