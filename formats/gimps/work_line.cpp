#include "formats/gimps/work_line.h"

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "common/base/errors.h"
#include "common/math/numbers.h"
#include "common/math/primality.h"
#include "formats/gimps/divisors.h"
#include "formats/text/number_names.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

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
      separated = after_tab && starts_with_digit(split_number_name(text).index);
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
  const std::string digits(split_number_name(first).index);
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

std::vector<std::string> parse_known_factors(std::string_view list) {
  std::vector<std::string> factors;
  for (const auto piece : absl::StrSplit(to_absl(list), absl::ByAnyChar(",;\t"))) {
    const std::string_view field = trim({piece.data(), piece.size()});
    if (!field.empty()) factors.push_back(parse_divisor(field, "known factor").get_str());
  }
  std::ranges::sort(factors, decimal_less);
  return factors;
}

int parse_level(std::string_view field) {
  return static_cast<int>(parse_number(field, "bit level", kMaxDivisorBits));
}

void set_levels(Assignment& work, int low, int high) {
  if (high <= low) throw InputError(fmt::format("the range from 2^{} to 2^{} is empty", low, high));
  if (high > kMaxDivisorBits) {
    throw InputError(fmt::format("divisors end at 2^{}", kMaxDivisorBits));
  }
  work.bit_lo = low;
  work.bit_hi = high;
}

Assignment parse_factor_fields(WorkFields given, Form form) {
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
  const NumberName name = split_number_name(fields[0]);
  work.form = name.form.value_or(form);
  if (work.form != Form::kMersenne && work.form != Form::kWagstaff) {
    throw InputError(
        "Factor= is for Mersenne and Wagstaff numbers; use MMFactor= or FermatFactor=");
  }
  work.exponent = static_cast<u64>(parse_number(name.index, "exponent", kMaxU64));
  const int low = parse_level(fields[1]);
  if (old_form && low == 0) {
    throw InputError(fmt::format(
        "level 0 says only that nothing is searched yet; add the upper level, as in Factor={},0,64",
        work.exponent));
  }
  set_levels(work, low, old_form ? low + 1 : parse_level(fields[2]));
  if (!work.form.takes_exponent(work.exponent)) {
    throw InputError(fmt::format("exponent {} is not {}", work.exponent,
                                 work.exponent == 2 ? "an odd prime" : "prime"));
  }
  work.known_factors = parse_known_factors(given.quoted);
  check_known_factors(work);
  return work;
}

void set_k_range(Assignment& work, std::string_view from, std::string_view to) {
  const u256 limit = work.form.last_k(kMaxU256, work.exponent);
  work.k = {std::max<u256>(parse_number(from, "k", limit), 1), parse_number(to, "k", limit)};
  if (work.k->first > work.k->last) {
    throw InputError(fmt::format("the range of k from {} to {} is empty", from, to));
  }
}

void require_three_numbers(const WorkFields& given, std::string_view shape) {
  if (given.plain.size() == 3 && given.quoted.empty()) return;
  throw InputError(fmt::format("expected {}, with no thousands separators in the numbers", shape));
}

// The line does not say whether its two ends are bit levels or k. They are levels if both are plain
// numbers that can be, and if some divisor 2k * (2^p - 1) + 1 lies below the upper one.
Assignment parse_double_mersenne_fields(const WorkFields& given) {
  require_three_numbers(given, "MMFactor=P,LO,HI");
  std::string_view name = given.plain[0];
  if (starts_ignoring_case(name, "MM")) name.remove_prefix(2);
  Assignment work{.exponent = static_cast<u64>(parse_number(name, "exponent", kMaxU64)),
                  .form = Form::kDoubleMersenne};
  (void)double_mersenne_number(work.exponent);  // throws unless there is such a number
  const std::string_view from = given.plain[1];
  const std::string_view to = given.plain[2];
  const u256 top = parse_number(to, "bit level or k");
  if (all_digits(from) && all_digits(to) && top <= kMaxDivisorBits && top > work.exponent + 1) {
    set_levels(work, parse_level(from), parse_level(to));
  } else {
    set_k_range(work, from, to);
  }
  return work;
}

Assignment parse_fermat_fields(const WorkFields& given) {
  require_three_numbers(given, "FermatFactor=N,FIRST_K,LAST_K");
  Assignment work{.exponent = static_cast<u64>(parse_number(given.plain[0], "n", kMaxU64)),
                  .form = Form::kFermat};
  if (const Interval<u64> limits = work.form.exponent_limits(); !limits.contains(work.exponent)) {
    throw InputError(fmt::format("n must be from {} to {}", limits.first, limits.last));
  }
  set_k_range(work, given.plain[1], given.plain[2]);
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

std::optional<Assignment> parse_work_line(std::string_view line, Form form) {
  line = trim(without_byte_order_mark(line));
  if (const auto rest = arguments_after("Factor", line)) {
    return parse_factor_fields(split_work_fields(*rest), form);
  }
  if (const auto rest = arguments_after("MMFactor", line)) {
    return parse_double_mersenne_fields(split_work_fields(*rest));
  }
  if (const auto rest = arguments_after("FermatFactor", line)) {
    return parse_fermat_fields(split_work_fields(*rest));
  }
  return std::nullopt;
}

std::string with_lower_level(std::string_view line, int bit_lo) {
  const WorkFields fields = split_work_fields(trim(line.substr(line.find('=') + 1)));
  const std::string_view old = fields.plain.at(fields.plain.size() - 2);
  return std::string(line).replace(old.data() - line.data(), old.size(), std::to_string(bit_lo));
}

}  // namespace bydiv
