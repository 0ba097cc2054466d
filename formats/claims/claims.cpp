#include "formats/claims/claims.h"

#include <fmt/format.h>

#include "formats/claims/factor_table.h"
#include "formats/claims/legacy_results.h"
#include "formats/gimps/result_line.h"
#include "formats/text/row.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

std::optional<Claim> read_json_result(std::string_view line) {
  const auto [result, checksum_fails] = parse_result(line);
  const Assignment& work = result.assignment;
  Claim claim{.exponent = work.exponent};
  for (const std::string& factor : result.factors) claim.found.emplace_back(factor, 10);
  for (const std::string& factor : work.known_factors) claim.known.emplace_back(factor, 10);
  if (work.exponent == 0 ||
      (result.worktype != "TF" && claim.found.empty() && claim.known.empty())) {
    return std::nullopt;
  }
  if (!result.range_complete) return claim;

  RangeClaim range{work.bit_lo, work.bit_hi};
  range.factor_count = claim.found.size();
  if (!result.begin_k.empty()) range.begin_k.emplace(result.begin_k, 10);
  if (!result.end_k.empty()) range.end_k.emplace(result.end_k, 10);
  if (result.list_is_cut) range.doubt = "its list of factors is cut short";
  if (checksum_fails) range.doubt = "the line's checksum is wrong";
  claim.searched = std::move(range);
  return claim;
}

// Nothing for a line that is about neither factors nor trial factoring. Throws InputError for a
// damaged one.
std::optional<Claim> read_result_line(std::string_view line) {
  // A piece of JSON is a damaged or reformatted result, not a line of some other kind.
  if (line.starts_with('{') || contains(line, "\":")) {
    return read_json_result(without_date_and_user(line));
  }
  return read_legacy_result(line);
}

bool is_result_line(std::string_view line) {
  try {
    return line.starts_with('{') || read_result_line(line);
  } catch (const InputError&) {
    return false;  // it could be a title
  }
}

bool is_blank_or_comment(std::string_view line) {
  return line.empty() || line.starts_with('#') || line.starts_with("//");
}

std::vector<std::string_view> fields_of_first_row(std::string_view text) {
  std::vector<std::string_view> fields;
  if (!split_row(text, choose_separator(text), fields)) fields.clear();
  return fields;
}

// The header or first row of a table, if that comes before any result line in `start`, the first
// block of a file. Titles and other programs' logs can stand above either.
std::optional<std::vector<std::string_view>> find_table(std::string_view start) {
  for (size_t end = 0; !start.empty(); start.remove_prefix(std::min(end + 1, start.size()))) {
    start = without_byte_order_mark(start);
    end = std::ranges::find_if(start, is_line_end) - start.begin();
    const std::string_view line = trim(start.substr(0, end));
    if (is_blank_or_comment(line)) continue;
    // Only a quote can make a row longer than its line.
    auto fields = fields_of_first_row(start.substr(0, contains(line, "\"") ? end + 1000 : end));
    if (is_factor_row(fields) || is_factor_header(fields)) return fields;
    if (is_result_line(line)) break;
  }
  return std::nullopt;
}

class ResultFile {
 public:
  ResultFile(LineReader& lines, const ClaimSink& sink) : lines_(lines), sink_(sink) {}

  ClaimCounts read() {
    for (bool more = true; more;) {
      try {
        const std::optional<std::string_view> line = lines_.next();
        more = line.has_value();
        if (more && !is_blank_or_comment(trim(*line))) read_line(trim(*line));
      } catch (const UnreadableLine& unreadable) {
        ++counts_.rows;
        list_damaged("", unreadable.cause());
      }
    }
    if (usable_) return counts_;
    if (first_damage_) throw lines_.error_at(first_damage_->line, first_damage_->cause);
    if (first_numeric_) {
      throw lines_.error_at(first_numeric_->line, first_numeric_->cause);
    }
    if (counts_.rows == 0) throw InputError(fmt::format("{} holds no results", lines_.name()));
    throw InputError(
        fmt::format("{} holds no factors and no trial factoring of Mersenne or Wagstaff numbers; "
                    "a table needs rows like 23,47",
                    lines_.name()));
  }

 private:
  void read_line(std::string_view line) {
    ++counts_.rows;
    std::optional<Claim> claim;
    try {
      if (starts_with_digit(line) && is_factor_row(fields_of_first_row(line))) {
        throw InputError("a row of numbers in a file of result lines; import the two apart");
      }
      claim = read_result_line(line);
    } catch (const InputError& fault) {
      return list_damaged(line, fault.what());
    }
    usable_ |= claim.has_value();
    if (!claim && !first_numeric_ && starts_with_digit(line)) {
      first_numeric_ = {
          lines_.line_number(), "",
          fmt::format("'{}' is neither a row like 23,47 nor a result; the file holds no "
                      "factors and no trial factoring",
                      excerpt(line))};
    }
    if (!claim || (claim->found.empty() && claim->known.empty() && !claim->searched)) {
      ++counts_.rows_without_result;
      return;
    }
    claim->line = lines_.line_number();
    sink_.take(*claim);
  }

  void list_damaged(std::string_view line, std::string cause) {
    const DamagedLine damaged{lines_.line_number(), excerpt(line), std::move(cause)};
    if (!first_damage_) first_damage_ = damaged;
    sink_.take_damaged(damaged);
  }

  LineReader& lines_;
  const ClaimSink& sink_;
  ClaimCounts counts_;
  bool usable_ = false;  // some line gave a factor, or told of trial factoring
  std::optional<DamagedLine> first_damage_;
  std::optional<DamagedLine> first_numeric_;  // passed over, but perhaps meant as a table's row
};

}  // namespace

ClaimCounts read_claims(const std::string& path, Form table_form, const ClaimSink& sink) {
  LineReader lines(path);
  const auto first_row = find_table(lines.preview());
  if (!first_row) return ResultFile(lines, sink).read();
  std::vector<TableColumn> columns = factor_columns(*first_row, lines.name());
  TableReader table(std::move(lines), std::move(columns));
  return read_factor_table(table, table_form, sink);
}

}  // namespace bydiv
