#include "formats/gimps/work_line.h"

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "common/base/errors.h"
#include "common/math/numbers.h"
#include "common/math/primality.h"
#include "common/wide_factor.h"
#include "formats/gimps/divisors.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

constexpr std::string_view kFactorKeyword = "Factor";

// What follows the "=" of a work line.
struct WorkFields {
  std::vector<std::string_view> plain;
  std::string_view quoted;  // the known factors, without their quotes
  std::string_view remark;  // whatever follows those two
};

size_t comment_start(std::string_view text) {
  return std::min({text.find('#'), text.find("//"), text.find("\\\\"), text.size()});
}

// Fields are separated by commas or semicolons or, in a line that starts so, by tabs. A blank ends
// the last field, and what follows is a remark. Only the first field, the ID, can hold any text.
WorkFields split_work_fields(std::string_view text) {
  WorkFields fields;
  const size_t first_end = std::min(text.find_first_of(",;\t"), text.size());
  const bool tabs = text.substr(first_end).starts_with('\t');
  fields.plain.push_back(trim(text.substr(0, first_end)));
  text.remove_prefix(first_end);
  text = text.substr(0, comment_start(text));

  for (bool separated = true; separated;) {
    const bool after_tab = tabs && text.substr(0, text.find_first_not_of(" \t")).ends_with('\t');
    text = trim(text);
    if (text.starts_with(',') || text.starts_with(';')) {
      text = trim(text.substr(1));
    } else {
      separated = after_tab && starts_with_digit(without_m_prefix(text));
    }
    if (text.starts_with('"') && (separated || starts_with_digit(trim(text.substr(1))))) {
      const size_t close = text.find('"', 1);
      if (close == std::string_view::npos) {
        throw InputError("the known factors must end the line, in quotes");
      }
      fields.quoted = text.substr(1, close - 1);
      text = trim(text.substr(close + 1));
      if (starts_with_digit(text.substr(std::min(text.find_first_not_of(",; \""), text.size())))) {
        throw InputError("the known factors must all be in one pair of quotes");
      }
      break;
    }
    if (!separated) break;
    fields.plain.push_back(text.substr(0, text.find_first_of(",; \t\"")));
    text.remove_prefix(fields.plain.back().size());
  }
  fields.remark = text;
  while (!fields.plain.empty() && fields.plain.back().empty()) fields.plain.pop_back();
  return fields;
}

bool is_assignment_id(std::string_view field) {
  return field.size() == 32 && std::ranges::all_of(field, absl::ascii_isxdigit);
}

// Any text may stand for the ID, but a slip in an exponent must not pass for one: "100,003,1,40" is
// not about M3, nor "1000O3,67,68" or "100003,61,62,63" about M67 or M61. So where the second field
// is short enough for a bit level or a group of thousands, the first must not look like an
// exponent.
bool starts_with_id(const std::vector<std::string_view>& fields) {
  if (fields.size() < 2) return false;
  const std::string_view first = fields[0];
  if (is_assignment_id(first) || first == "0" || equals_ignoring_case(first, "N/A")) return true;
  const std::string digits(without_m_prefix(first));
  const bool long_second = fields[1].size() > 3;
  if (fields.size() < 4) return !starts_with_digit(digits) && long_second;
  if (long_second || !all_digits(digits)) return true;
  const auto reads_as_prime = [](const std::string& text) {
    u64 value = 0;
    return absl::SimpleAtoi(text, &value) && is_prime(value);
  };
  return fields.size() == 4 && !fields[1].starts_with('0') && !reads_as_prime(digits) &&
         !reads_as_prime(digits + std::string(fields[1]));
}

// A false one would be repeated in the result, and would keep any true factor of it from being
// reported.
std::vector<std::string> parse_known_factors(std::string_view list, u64 exponent) {
  std::vector<std::string> factors;
  for (const auto piece : absl::StrSplit(to_absl(list), absl::ByAnyChar(",;\t"))) {
    const std::string_view field = trim({piece.data(), piece.size()});
    if (field.empty()) continue;
    const mpz_class factor = parse_divisor(field, "known factor");
    if (!divides_mersenne(exponent, factor) || is_mersenne_number(exponent, factor)) {
      throw InputError(fmt::format("known factor {} does not divide M{}{}", excerpt(field),
                                   exponent,
                                   is_mersenne_number(exponent, factor) ? " properly" : ""));
    }
    factors.push_back(factor.get_str());
  }
  std::ranges::sort(factors, decimal_less);
  return factors;
}

Assignment parse_factor_fields(WorkFields given) {
  Assignment work;
  std::vector<std::string_view>& fields = given.plain;
  if (starts_with_id(fields)) {
    if (is_assignment_id(fields[0])) work.id = upper_case(fields[0]);
    fields.erase(fields.begin());
  }
  // In "100003,1 40", the 40 is no remark: a comma is missing.
  const bool old_form = fields.size() == 2 && !starts_with_digit(given.remark);
  if (!old_form && fields.size() != 3) {
    throw InputError(R"(expected Factor=[ID,]EXPONENT,LO,HI[,"KNOWN FACTORS"], )"
                     "with no thousands separators in the numbers");
  }
  work.exponent = static_cast<u64>(parse_number(without_m_prefix(fields[0]), "exponent", kMaxU64));
  work.bit_lo = static_cast<int>(parse_number(fields[1], "bit level", 127));
  if (old_form && work.bit_lo == 0) {
    throw InputError(fmt::format(
        "level 0 says only that nothing is searched yet; add the upper level, as in Factor={},0,64",
        work.exponent));
  }
  work.bit_hi =
      old_form ? work.bit_lo + 1 : static_cast<int>(parse_number(fields[2], "bit level", 128));
  if (work.bit_hi <= work.bit_lo) {
    throw InputError(fmt::format("the range from 2^{} to 2^{} is empty", work.bit_lo, work.bit_hi));
  }
  if (!is_prime(work.exponent)) {
    throw InputError(fmt::format("exponent {} is not prime", work.exponent));
  }
  work.known_factors = parse_known_factors(given.quoted, work.exponent);
  return work;
}

// What follows "KEYWORD=". Nothing for a line of another kind. Throws InputError for a near miss,
// such as "Factor 100003,1,40", or a line that an editor has put in quotes or behind a bullet.
std::optional<std::string_view> arguments_after(std::string_view keyword, std::string_view line) {
  if (line.find_first_of("#/\\;") == 0) return std::nullopt;  // it is commented out
  const std::string_view words(std::ranges::find_if(line, absl::ascii_isalpha), line.end());
  if (!starts_ignoring_case(words, keyword)) return std::nullopt;
  std::string_view rest = trim(words.substr(keyword.size()));
  if (words.size() == line.size() && rest.starts_with('=')) return trim(rest.substr(1));

  rest.remove_prefix(std::min(rest.find_first_not_of(" \t:,;\""), rest.size()));
  if (rest.starts_with('=') || (starts_with_digit(rest) && rest.find(',') != std::string::npos)) {
    throw InputError(fmt::format("a work line must start with {}=, outside any quotes", keyword));
  }
  return std::nullopt;
}

}  // namespace

std::optional<Assignment> parse_work_line(std::string_view line) {
  const auto arguments = arguments_after(kFactorKeyword, trim(without_byte_order_mark(line)));
  if (!arguments) return std::nullopt;
  return parse_factor_fields(split_work_fields(*arguments));
}

}  // namespace bydiv
