#include "formats/claims/claims.h"

#include <fmt/format.h>

#include "formats/claims/legacy_results.h"
#include "formats/gimps/divisors.h"
#include "formats/gimps/result_line.h"
#include "formats/text/table_reader.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

using TakeClaim = std::function<void(const Claim&)>;

// `start` is the file's first block, in lower case.
bool holds_result_lines(std::string_view start) {
  const auto has = [&](std::string_view text) { return start.find(text) != std::string::npos; };
  if (has("\"worktype\"") || has(" has a factor: ") || has(" no factor to 2^") ||
      (has(" from 2^") &&
       (has(" no factor from") || has(" factor for ") || has(" factors for ")))) {
    return true;
  }
  const size_t first = start.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  return first != std::string_view::npos && start[first] == '{';
}

// As a row of a table does, and no result line.
bool starts_with_two_numbers(std::string_view line) {
  const size_t gap = line.find_first_not_of("0123456789");
  const size_t second = line.find_first_not_of(",;\t ", gap);
  return absl::ascii_isdigit(line[0]) &&
         (second == std::string_view::npos || absl::ascii_isdigit(line[second]));
}

std::optional<Claim> json_claim(std::string_view line) {
  const auto [result, checksum_fails] = parse_result(line);
  const Assignment& work = result.assignment;
  if (work.exponent == 0 || (result.factors.empty() && !result.range_complete)) return std::nullopt;
  Claim claim{.exponent = work.exponent};
  for (const auto* list : {&result.factors, &work.known_factors}) {
    for (const std::string& factor : *list) claim.values.emplace_back(factor, 10);
  }
  if (result.range_complete) claim.searched = {work.bit_lo, work.bit_hi};
  if (checksum_fails) claim.doubt = "the line's checksum is wrong";
  return claim;
}

ClaimCounts read_result_lines(LineReader& lines, const TakeClaim& take) {
  ClaimCounts counts;
  LegacyResults legacy;
  while (const auto raw = lines.next()) {
    const std::string_view line = trim(*raw);
    if (line.empty() || line.starts_with('#')) continue;
    std::optional<Claim> claim;
    try {
      if (starts_with_two_numbers(line)) {
        throw InputError("a row of numbers in a file of result lines; import the two apart");
      }
      // A piece of JSON is a damaged or reformatted result, not a line of some other kind.
      const bool json = line.starts_with('{') || line.find("\":") != std::string_view::npos;
      claim = json ? json_claim(line) : legacy.read(line);
    } catch (const InputError& fault) {
      throw lines.error(fault.what());
    }
    ++counts.rows;
    if (!claim) {
      ++counts.empty_rows;
      continue;
    }
    claim->line = lines.line_number();
    take(*claim);
  }
  return counts;
}

// The scanner's rows are known by their shape, so that they can be read without their header.
std::vector<TableColumn> claim_columns(std::string_view start, std::string_view name) {
  const auto has = [&](std::string_view text) { return start.find(text) != std::string::npos; };
  std::vector<TableColumn> columns{{{"exponent", "p"}}, {{"factor", "divisor", "k"}}};
  if (has("searchedmersenne") && !has("divisor")) {
    throw InputError(
        fmt::format("{} has the scanner's older layout, which holds no divisors; "
                    "--exponents-file takes its survivors",
                    name));
  }
  if ((has("true") || has("false")) && !has("factor") && !has("divisor") && !has("k")) {
    columns.insert(columns.end(),
                   {{{"searchedMersenne"}}, {{"detailedCheck"}}, {{"passedAllTests"}}});
  }
  return columns;
}

ClaimCounts read_factor_table(TableReader& table, const TakeClaim& take) {
  enum { kExponent, kValue };
  const std::string heading = lower_case(table.heading(kValue));
  Claim claim{.values = {0}};
  claim.form = heading.empty()  ? Claim::Form::kDivisorOrK
               : heading == "k" ? Claim::Form::kK
                                : Claim::Form::kDivisor;
  ClaimCounts counts;
  while (table.next()) {
    ++counts.rows;
    claim.line = table.lines().line_number();
    claim.exponent = table.exponent(kExponent);
    try {
      if (table.text(kValue).empty()) throw InputError("the factor or k is missing");
      claim.values[0] =
          parse_divisor(table.text(kValue), heading.empty() ? "factor or k" : heading);
    } catch (const InputError& fault) {
      throw table.lines().error(fault.what());
    }
    if (claim.values[0] == 0) {
      ++counts.empty_rows;  // the scanner's "no divisor"
    } else {
      take(claim);
    }
  }
  return counts;
}

}  // namespace

ClaimCounts read_claims(const std::string& path, const TakeClaim& take) {
  LineReader lines(path);
  const std::string name = lines.name();
  const std::string start = plain_words(lines.preview());
  ClaimCounts counts;
  if (holds_result_lines(start)) {
    counts = read_result_lines(lines, take);
  } else {
    TableReader table(std::move(lines), claim_columns(start, name));
    counts = read_factor_table(table, take);
  }
  if (counts.rows == 0) throw InputError(fmt::format("{} holds no results", name));
  return counts;
}

}  // namespace bydiv
