// Turns a table's cells into options, and refuses what is wrong or could mean two things.

#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <sstream>

#include "common/errors.hpp"
#include "number.hpp"
#include "option_sheet.hpp"
#include "text.hpp"

namespace {

constexpr std::size_t kMaxMegabytes = 100;

enum class Unit { money, fraction, years };

struct NumericColumn {
  std::string_view name;
  double Option::* field;
  Unit unit;
  double low;
  double high;
  double doubtful_from = HUGE_VAL;  // This large, a fraction is more likely a percentage.
};

constexpr std::array<NumericColumn, 6> kNumericColumns{{
    {"spot", &Option::spot, Unit::money, kMinPrice, kMaxPrice},
    {"strike", &Option::strike, Unit::money, kMinPrice, kMaxPrice},
    {"rate", &Option::rate, Unit::fraction, -kMaxRate, kMaxRate, 0.5},
    {"dividend", &Option::dividend, Unit::fraction, -kMaxRate, kMaxRate, 0.5},
    {"volatility", &Option::volatility, Unit::fraction, 0, kMaxVolatility, 3},
    {"years", &Option::years, Unit::years, 0, kMaxYears},
}};

std::string show(double value) {
  std::ostringstream text;
  text.precision(10);
  text << value;
  return text.str();
}

std::string show_range(const NumericColumn& column) {
  if (column.unit != Unit::fraction) return show(column.low) + " to " + show(column.high);
  return show(100 * column.low) + "% to " + show(100 * column.high) + "%";
}

class OptionReader {
 public:
  explicit OptionReader(const Table& table)
      : table_(table), type_at_(table.find_column("type")), style_at_(table.find_column("style")) {
    for (const NumericColumn& column : kNumericColumns) {
      numbers_at_.push_back(table.find_column(column.name));
    }
    find_decimal_marks();
  }

  bool uses_decimal_comma() const { return has_commas_ && !has_points_; }

  Option read(const Row& row) const {
    Option option{};
    option.type = is_first_of(row, type_at_, "call", "put") ? Type::call : Type::put;
    const bool european = is_first_of(row, style_at_, "european", "american");
    option.style = european ? Style::european : Style::american;
    for (std::size_t i = 0; i < kNumericColumns.size(); ++i) {
      option.*kNumericColumns[i].field = read_value(row, numbers_at_[i], kNumericColumns[i]);
    }
    return option;
  }

 private:
  // A cell such as 0,25 can be read in one way only, and so tells how to read 1,250.
  void find_decimal_marks() {
    for (const Row& row : table_.rows) {
      for (const int at : numbers_at_) {
        const Number number = read_number(row.cells[at]);
        has_points_ = has_points_ || (number.with_point && !number.with_comma);
        has_commas_ = has_commas_ || (number.with_comma && !number.with_point);
      }
    }
  }

  [[noreturn]] void refuse(const Row& row, int at, const std::string& why) const {
    const std::string cell = excerpt(row.cells[at]);
    const std::string subject = cell.empty() ? "an empty cell" : "'" + cell + "'";
    throw BadInput(describe_cell(table_, row, at) + ": " + subject + " " + why);
  }

  // A word's first letter will do for it.
  bool is_first_of(const Row& row, int at, const std::string& first,
                   const std::string& second) const {
    const std::string word = lowercase(trimmed(row.cells[at]));
    if (word == first || word == first.substr(0, 1)) return true;
    if (word == second || word == second.substr(0, 1)) return false;
    refuse(row, at, "is neither " + first + " nor " + second);
  }

  double choose_meaning(const Row& row, int at, const Number& number, Unit unit) const {
    const std::optional<double>& point = number.with_point;
    const std::optional<double>& comma = number.with_comma;
    if (!point && !comma) refuse(row, at, "is not a number");
    if (!point) return *comma;
    if (!comma || *point == *comma) return *point;

    // Only money runs into the thousands.
    if (unit != Unit::money) return std::abs(*point) < std::abs(*comma) ? *point : *comma;
    if (has_points_ != has_commas_) return has_points_ ? *point : *comma;
    refuse(row, at,
           "could be " + show(*point) + " or " + show(*comma) +
               "; write it with no thousands separator, or with a fourth decimal");
  }

  double read_value(const Row& row, int at, const NumericColumn& column) const {
    const Number number = read_number(row.cells[at]);
    double value = choose_meaning(row, at, number, column.unit);

    const bool percent = number.percent || table_.header.cells[at].find('%') != std::string::npos;
    if (percent && column.unit != Unit::fraction) refuse(row, at, "cannot be a percentage");
    if (number.money && column.unit != Unit::money) refuse(row, at, "cannot be a sum of money");
    if (percent) {
      value /= 100;
    } else if (std::isfinite(value) && std::abs(value) >= column.doubtful_from) {
      refuse(row, at,
             "could be " + show(value) + "% or " + show(100 * value) +
                 "%; write it with a percent sign, or add (%) to the heading");
    }
    if (value < column.low || value > column.high) {
      refuse(row, at, "is not in the range " + show_range(column));
    }
    return value;
  }

  const Table& table_;
  int type_at_;
  int style_at_;
  std::vector<int> numbers_at_;
  bool has_points_ = false;
  bool has_commas_ = false;
};

std::string read_text(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 1 << 16> block{};
  while (file.read(block.data(), block.size()).gcount() > 0) {
    text.append(block.data(), file.gcount());
    if (text.size() > kMaxMegabytes * 1'000'000) {
      throw BadInput("the file is larger than " + std::to_string(kMaxMegabytes) + " MB");
    }
  }
  if (!file.eof()) throw BadInput(std::strerror(errno));
  return text;
}

}  // namespace

OptionSheet parse_option_sheet(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    throw BadInput("this is a workbook, UTF-16 or other binary data; save it as CSV UTF-8");
  }
  OptionSheet sheet;
  sheet.table = parse_table(text, {kOptionColumns.begin(), kOptionColumns.end()});
  if (sheet.table.rows.empty()) throw BadInput("there are no options below the header");

  const OptionReader reader(sheet.table);
  sheet.decimal_comma = reader.uses_decimal_comma();
  for (const Row& row : sheet.table.rows) sheet.options.push_back(reader.read(row));
  return sheet;
}

OptionSheet read_option_sheet(const std::string& path) {
  try {
    return parse_option_sheet(read_text(path));
  } catch (const BadInput& error) {
    throw BadInput(path + ": " + error.what());
  }
}
