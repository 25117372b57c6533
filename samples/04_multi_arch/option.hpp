// An option contract, and the limits within which this program prices one.
#pragma once

enum class Type { call, put };
enum class Style { european, american };

// Rate, dividend yield and volatility are yearly, with continuous compounding.
struct Option {
  Type type;
  Style style;
  double spot;
  double strike;
  double rate;
  double dividend;
  double volatility;
  double years;
};

// Within these, every factor that a lattice multiplies by stays inside the range of a double.
constexpr double kMinPrice = 1e-9;
constexpr double kMaxPrice = 1e12;
constexpr double kMaxRate = 1;
constexpr double kMaxVolatility = 4;
constexpr double kMaxYears = 50;

constexpr int kMaxSteps = 20000;
