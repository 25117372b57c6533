// Prices on the CPU, and the checks that a price must pass. Shares no code with the kernels.
#pragma once

#include <vector>

#include "option.hpp"

// Black-Scholes for a European option, and the whole lattice of `steps` for an American one.
double reference_price(const Option& option, int steps);

// Whether each price is within a billionth of the most that its option can be worth of `expected`.
bool all_agree(const std::vector<Option>& options, const std::vector<double>& prices,
               const std::vector<double>& expected);

// Whether each price lies within the bounds that hold in any model.
bool all_free_of_arbitrage(const std::vector<Option>& options, const std::vector<double>& prices);
