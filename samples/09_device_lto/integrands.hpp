// The functions to integrate over [0, 1]. Each has a parameter `a`, from 1 up to 2.
#pragma once

#include "common/host_device.hpp"

enum class Integrand { smooth, peak, singularity, oscillation };

constexpr double kPeakCentre = 0.3;
constexpr double kPeakWidth = 1e-4;
constexpr double kFrequency = 200;

// Only declared here. Without link-time optimisation, every evaluation in a kernel is a real call.
HOST_DEVICE double evaluate(Integrand integrand, double a, double x);
