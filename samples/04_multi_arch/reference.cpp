#include "reference.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace {

constexpr double kTolerance = 1e-9;

// Put-call symmetry: a call is a put on the money, paid for in shares.
Option equivalent_put(Option option) {
  if (option.type == Type::call) {
    option.type = Type::put;
    std::swap(option.spot, option.strike);
    std::swap(option.rate, option.dividend);
  }
  return option;
}

double discounted_spot(const Option& option) {
  return option.spot * std::exp(-option.dividend * option.years);
}

double discounted_strike(const Option& option) {
  return option.strike * std::exp(-option.rate * option.years);
}

double normal_cdf(double x) {
  return std::erfc(-x / std::sqrt(2.0)) / 2;
}

double european_put(const Option& put) {
  const double spot = discounted_spot(put);
  const double strike = discounted_strike(put);
  const double deviation = put.volatility * std::sqrt(put.years);
  if (deviation == 0) return std::max(strike - spot, 0.0);

  const double d = std::log(strike / spot) / deviation;
  const double price =
      strike * normal_cdf(d + deviation / 2) - spot * normal_cdf(d - deviation / 2);
  return std::max(price, 0.0);
}

// Each step multiplies the spot price by exp(drift + jump) or exp(drift - jump), with equal
// chances, and the drift makes the mean grow at rate - dividend. Unlike Cox, Ross and Rubinstein's
// lattice, this one has no probability to leave [0, 1] when steps are few or volatility is low.
double american_put(const Option& put, int steps) {
  const double dt = put.years / steps;
  const double jump = put.volatility * std::sqrt(dt);
  const double drift = (put.rate - put.dividend) * dt - std::log(std::cosh(jump));
  const double weight = std::exp(-put.rate * dt) / 2;

  // ratios[steps + k] is what k more rises than falls multiply the spot price by.
  std::vector<double> ratios(2 * steps + 1);
  for (int k = -steps; k <= steps; ++k) ratios[steps + k] = std::exp(k * jump);

  // Starting just above zero keeps the far nodes from fading into denormals, which are slow.
  constexpr double kNextToNothing = 1e-200;
  std::vector<double> values(steps + 2, kNextToNothing);
  for (int step = steps; step >= 0; --step) {
    const double spot = put.spot * std::exp(step * drift);
    const double* const ratio = &ratios[steps - step];
    for (int rises = 0; rises <= step; ++rises) {
      const double hold = weight * (values[rises] + values[rises + 1]);
      values[rises] = std::max(hold, put.strike - spot * ratio[2 * rises]);
    }
  }
  return values[0] > std::sqrt(kNextToNothing) ? values[0] : 0;
}

double least_worth(const Option& put) {
  const double held = std::max(discounted_strike(put) - discounted_spot(put), 0.0);
  return put.style == Style::american ? std::max(held, put.strike - put.spot) : held;
}

double most_worth(const Option& put) {
  const double held = discounted_strike(put);
  return put.style == Style::american ? std::max(held, put.strike) : held;
}

// False for NaN.
bool is_between(const Option& put, double price, double low, double high) {
  const double slack = kTolerance * most_worth(put);
  return price >= low - slack && price <= high + slack;
}

}  // namespace

double reference_price(const Option& option, int steps) {
  const Option put = equivalent_put(option);
  return put.style == Style::american ? american_put(put, steps) : european_put(put);
}

bool all_agree(const std::vector<Option>& options, const std::vector<double>& prices,
               const std::vector<double>& expected) {
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (!is_between(equivalent_put(options[i]), prices.at(i), expected[i], expected[i])) {
      return false;
    }
  }
  return true;
}

bool all_free_of_arbitrage(const std::vector<Option>& options, const std::vector<double>& prices) {
  for (std::size_t i = 0; i < options.size(); ++i) {
    const Option put = equivalent_put(options[i]);
    if (!is_between(put, prices.at(i), least_worth(put), most_worth(put))) return false;
  }
  return true;
}
