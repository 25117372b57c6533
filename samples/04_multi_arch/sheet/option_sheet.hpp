// Options from a spreadsheet's CSV file, and the same file again with their prices.
#pragma once

#include <array>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "../option.hpp"
#include "table.hpp"

constexpr std::array<std::string_view, 8> kOptionColumns{"type", "style",    "spot",       "strike",
                                                         "rate", "dividend", "volatility", "years"};

struct OptionSheet {
  std::vector<Option> options;
  Table table;  // The cells they were read from. Generated options have none.
  bool decimal_comma = false;
};

// These throw BadInput, with the line and column of a bad value.
OptionSheet parse_option_sheet(std::string_view text);
OptionSheet read_option_sheet(const std::string& path);

// Writes the sheet's columns and one of prices, with the sheet's delimiter and decimal mark.
void write_priced(std::ostream& out, const OptionSheet& sheet, const std::vector<double>& prices);
