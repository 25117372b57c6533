// The same integration on the CPU, and the closed forms that every result is checked against.
#pragma once

#include "common/split.hpp"
#include "problem.hpp"

Sum integrate_on_cpu(const Problem& problem, Range panels);

// The mean of the problem's integrals, from their antiderivatives.
double exact_mean(const Problem& problem);

// Whether the true error and the estimated one are both within the tolerance, which is absolute
// for a mean below 1 and relative above. NaN is not.
bool meets_tolerance(const Problem& problem, double mean, double error);
