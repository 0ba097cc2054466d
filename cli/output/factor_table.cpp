#include "cli/output/factor_table.h"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "common/math/numbers.h"

namespace bydiv {
namespace {

Cell decimal_cell(const std::string& digits) {
  Cell cell(digits);
  cell.kind = digits.empty() ? Cell::Kind::kNull : Cell::Kind::kWide;
  return cell;
}

}  // namespace

FactorTable::FactorTable(Output& output, Form form, const std::vector<std::string>& own_columns,
                         const std::string& if_empty)
    : output_(output), form_(form.family()) {
  std::vector<std::string> columns{"exponent", "factor", "k", "bits"};
  columns.insert(columns.end(), own_columns.begin(), own_columns.end());
  if (form_ != Form::kMersenne) columns.emplace_back("number");
  if (form_ == Form::kFermat) columns.emplace_back("n");
  output.table("factors", std::move(columns), if_empty);
}

void FactorTable::add(Form form, const Hit& factor) {
  const std::optional<u256> k = form.family().k_of(factor.divisor, factor.exponent);
  add(form, factor.exponent, to_decimal(factor.divisor), k ? to_decimal(*k) : "",
      bit_length(factor.divisor), {});
}

void FactorTable::add(Form form, u64 exponent, const std::string& factor, const std::string& k,
                      int bits, const std::vector<Cell>& own_cells) {
  // Only a Fermat number's name depends on the factor.
  const u256 q = form == Form::kFermat ? parse_number(factor, "factor") : 0;
  const u256 shown = form.shown_exponent(q, exponent);
  std::vector<Cell> row{Cell::wide(shown), decimal_cell(factor), decimal_cell(k), bits};
  row.insert(row.end(), own_cells.begin(), own_cells.end());
  if (form_ == Form::kDoubleMersenne) {
    row.emplace_back(form_.name(bit_length(shown)));
  } else if (form_ != Form::kMersenne) {
    row.emplace_back(form.number_of(q, exponent));
  }
  if (form_ != Form::kFermat) return output_.row(row);
  row.emplace_back(exponent);
  held_[{static_cast<u64>(shown), q}] = std::move(row);
}

void FactorTable::finish() {
  for (const auto& [factor, row] : std::exchange(held_, {})) output_.row(row);
}

}  // namespace bydiv
