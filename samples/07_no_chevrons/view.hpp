// What the user asks to see, and the limits on it.
#pragma once

#include <cstdint>
#include <string>

#include "canvas.hpp"

constexpr int kMaxDwell = 1'000'000;

struct Size {
  int width;
  int height;

  std::int64_t pixels() const { return std::int64_t{width} * height; }
  std::string text() const { return std::to_string(width) + "x" + std::to_string(height); }
};

// The centre, and the length in the complex plane of the picture's shorter side.
struct View {
  double re;
  double im;
  double span;
};

// "N" or "WxH". These three throw BadInput.
Size parse_size(const std::string& text);

// "RE,IM,SPAN".
View parse_view(const std::string& text);

// Refuses a zoom so deep that float cannot tell the pixels apart.
Canvas make_canvas(Size size, View view, int max_dwell, int rank, int ranks);
