#include "reference.hpp"

#include <algorithm>
#include <cmath>

#include "gauss_kronrod.hpp"

namespace {

Sum integrate_interval(const Problem& problem, const Interval& interval, int level) {
  const Sum estimate = gauss_kronrod(problem.integrand, interval);
  if (problem.is_settled(interval, estimate, level)) return estimate;

  Sum sum;
  for (int i = 0; i < kPieces; ++i) {
    sum = sum + integrate_interval(problem, interval.piece(i), level + 1);
  }
  return sum;
}

double closed_form(Integrand integrand, double a) {
  const double centre = kPeakCentre * a;
  switch (integrand) {
    case Integrand::smooth:
      return 4 * std::atan(std::sqrt(a)) / std::sqrt(a);
    case Integrand::peak:
      return std::atan((1 - centre) / kPeakWidth) + std::atan(centre / kPeakWidth);
    case Integrand::singularity:
      return 2 / std::sqrt(a);
    case Integrand::oscillation:
      return (1 - std::cos(kFrequency * a)) / (kFrequency * a);
  }
  return NAN;
}

}  // namespace

// Adding by halves keeps the rounding of millions of terms far below the finest tolerance.
Sum integrate_on_cpu(const Problem& problem, Range panels) {
  if (panels.size() == 0) return {};
  if (panels.size() == 1) return integrate_interval(problem, problem.panel(panels.begin), 0);
  const std::int64_t middle = panels.begin + panels.size() / 2;
  return integrate_on_cpu(problem, {panels.begin, middle}) +
         integrate_on_cpu(problem, {middle, panels.end});
}

double exact_mean(const Problem& problem) {
  long double sum = 0;
  for (int i = 0; i < problem.count; ++i)
    sum += closed_form(problem.integrand, problem.parameter(i));
  return static_cast<double>(sum / problem.count);
}

bool meets_tolerance(const Problem& problem, double mean, double error) {
  const double exact = exact_mean(problem);
  const double allowed = problem.tolerance * std::max(1.0, std::abs(exact));
  return std::abs(mean - exact) <= allowed && error <= allowed;
}
