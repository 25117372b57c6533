// Writes a sheet back out with its prices.

#include <algorithm>
#include <cstdio>

#include "number.hpp"
#include "option_sheet.hpp"
#include "text.hpp"

namespace {

using Cells = std::vector<std::string>;

std::string format_number(double value, bool decimal_comma = false) {
  char digits[32];
  std::snprintf(digits, sizeof digits, "%.10g", value);
  std::string text = digits;

  // To a reader in another country, 1.234 is over a thousand. 1.2340 is safe anywhere.
  const Number number = read_number(text);
  if (number.with_comma && number.with_comma != number.with_point) text += '0';
  if (decimal_comma) std::replace(text.begin(), text.end(), '.', ',');
  return text;
}

Cells cells_of(const Option& option) {
  return {option.type == Type::call ? "call" : "put",
          option.style == Style::european ? "european" : "american",
          format_number(option.spot),
          format_number(option.strike),
          format_number(option.rate),
          format_number(option.dividend),
          format_number(option.volatility),
          format_number(option.years)};
}

// A spreadsheet would run a cell such as =A1 as a formula. After an apostrophe it stays text.
Cells as_text(Cells cells) {
  for (std::string& cell : cells) {
    std::string_view text = trimmed(cell);
    const bool formula = strip_prefix(text, {"=", "+", "-", "@"}) && !text.empty();
    if (formula && !read_number(cell).is_valid()) cell.insert(0, "'");
  }
  return cells;
}

// A price column that the sheet came with is the user's, and stays.
std::string price_heading(const Table& table) {
  std::string name = "price";
  for (int copy = 2; table.find_column(name) >= 0; ++copy) name = "price_" + std::to_string(copy);
  return name;
}

}  // namespace

void write_priced(std::ostream& out, const OptionSheet& sheet, const std::vector<double>& prices) {
  const Table& table = sheet.table;
  const bool generated = table.rows.empty();
  const auto write = [&](Cells cells, const std::string& last) {
    cells.push_back(last);
    write_row(out, cells, table.delimiter);
  };

  if (table.byte_order_mark) out << kByteOrderMark;
  const Cells standard_header(kOptionColumns.begin(), kOptionColumns.end());
  write(generated ? standard_header : as_text(table.header.cells), price_heading(table));
  for (std::size_t i = 0; i < prices.size(); ++i) {
    write(generated ? cells_of(sheet.options[i]) : as_text(table.rows[i].cells),
          format_number(prices[i], sheet.decimal_comma));
  }
}
