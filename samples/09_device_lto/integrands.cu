// Compiled apart from the kernels that call it. With -dlto, the device link inlines it into them.

#include <cmath>

#include "integrands.hpp"

HOST_DEVICE double evaluate(Integrand integrand, double a, double x) {
  switch (integrand) {
    case Integrand::smooth:
      return 4 / (1 + a * x * x);
    case Integrand::peak: {
      const double distance = x - kPeakCentre * a;
      return kPeakWidth / (distance * distance + kPeakWidth * kPeakWidth);
    }
    case Integrand::singularity:
      return 1 / sqrt(a * x);
    case Integrand::oscillation:
      return 2 * x * sin(kFrequency * a * x * x);
  }
  return NAN;
}
