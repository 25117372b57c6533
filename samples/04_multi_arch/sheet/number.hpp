// Numbers as spreadsheets show them: 1234.5, 1.234,50, 1 234,5, $60.00, 5%, (0.5%) or 1E-3.
#pragma once

#include <optional>
#include <string_view>

// The value is what the digits say: 5 for "5%".
struct Number {
  // What the cell means where the decimal mark is a point, and where it is a comma. "0.5" has only
  // the first meaning, "12" has the same one twice, and "1,234" has two different ones.
  std::optional<double> with_point;
  std::optional<double> with_comma;
  bool percent = false;
  bool money = false;

  bool is_valid() const { return with_point || with_comma; }
};

Number read_number(std::string_view cell);
