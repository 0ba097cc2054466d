#include "formats/claims/factor_table.h"

#include <fmt/format.h>

#include "formats/gimps/divisors.h"
#include "formats/text/row.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

const TableColumn kExponentColumn{{"exponent", "p"}};
const TableColumn kFactorColumn{{"factor", "divisor", "k"}};

bool names_column(std::span<const std::string_view> fields, const TableColumn& column) {
  return std::ranges::find_first_of(fields, column.names, is_heading_for) != fields.end();
}

bool is_truth_word(std::string_view field) {
  return equals_ignoring_case(field, "true") || equals_ignoring_case(field, "false");
}

}  // namespace

bool is_factor_row(std::span<const std::string_view> fields) {
  return fields.size() >= 2 && looks_numeric(fields[0]) &&
         (looks_numeric(fields[1]) || is_truth_word(fields[1]));
}

bool is_factor_header(std::span<const std::string_view> fields) {
  return fields.size() >= 2 && names_column(fields, kExponentColumn);
}

std::vector<TableColumn> factor_columns(std::span<const std::string_view> first_row,
                                        std::string_view file) {
  // EvenPerfectBitScanner ends each row with three truth values. They tell its two layouts apart
  // even where the header has been cut off.
  const TableColumn scanner_flag{{"searchedMersenne"}};
  const bool has_flags =
      first_row.size() > 3 && std::ranges::all_of(first_row.last(3), is_truth_word);
  if ((has_flags && first_row.size() == 4) ||
      (names_column(first_row, scanner_flag) && !names_column(first_row, kFactorColumn))) {
    throw InputError(
        fmt::format("{} has the scanner's older layout, which holds no divisors; "
                    "--exponents-file takes its survivors",
                    file));
  }
  if (!has_flags) return {kExponentColumn, kFactorColumn};
  return {kExponentColumn, kFactorColumn, scanner_flag, {{"detailedCheck"}}, {{"passedAllTests"}}};
}

ClaimCounts read_factor_table(TableReader& table, Form form, const ClaimSink& sink) {
  enum { kExponent, kValue };
  const std::string heading = lower_case(table.heading(kValue));
  Claim claim{.form = form, .found = {0}};
  claim.meaning = heading.empty()                ? Claim::Meaning::kDivisorOrK
                  : is_heading_for(heading, "k") ? Claim::Meaning::kK
                                                 : Claim::Meaning::kDivisor;
  ClaimCounts counts;
  while (table.next()) {
    ++counts.rows;
    claim.line = table.lines().line_number();
    claim.exponent = table.exponent(kExponent, form);
    try {
      if (table.text(kValue).empty()) throw InputError("the factor or k is missing");
      claim.found[0] = parse_divisor(table.text(kValue), heading.empty() ? "factor or k" : heading);
    } catch (const InputError& fault) {
      throw table.lines().error(fault.what());
    }
    if (claim.found[0] == 0) {
      ++counts.rows_without_result;  // the scanner writes 0 for "no divisor"
    } else {
      sink.take(claim);
    }
  }
  if (counts.rows == 0) throw InputError(fmt::format("{} holds no results", table.lines().name()));
  return counts;
}

}  // namespace bydiv
