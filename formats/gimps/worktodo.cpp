#include "formats/gimps/worktodo.h"

#include <fmt/format.h>

#include <cctype>
#include <optional>

#include "common/base/errors.h"
#include "common/math/numbers.h"
#include "common/math/primality.h"
#include "formats/gimps/divisors.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

constexpr std::string_view kFactorKeyword = "factor";

// Cuts the first line, with its end, off `text`.
std::string_view take_line(std::string_view& text) {
  size_t end = text.find_first_of("\r\n");
  end = end == std::string_view::npos ? text.size()
                                      : end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(end);
  return line;
}

std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

// What follows "Factor=", up to any comment. Nothing for a line of another kind.
std::optional<std::string_view> factor_arguments(std::string_view line) {
  line = trim(without_mark(line));
  if (!starts_ignoring_case(line, kFactorKeyword)) return std::nullopt;
  line = trim(line.substr(kFactorKeyword.size()));
  if (!line.starts_with('=')) return std::nullopt;
  const size_t end = std::min({line.find_first_of("#\r\n"), line.find("//"), line.find("\\\\")});
  return trim(line.substr(0, end).substr(1));
}

// Such as "Factor 100003,1,40", or a line that an editor has put in quotes or behind a bullet.
bool resembles_factor_line(std::string_view line) {
  line = trim(without_mark(line));
  if (line.find_first_of("#/\\;") == 0) return false;  // a line that is commented out
  line = std::string_view(std::ranges::find_if(line, absl::ascii_isalpha), line.end());
  if (!starts_ignoring_case(line, kFactorKeyword)) return false;
  line.remove_prefix(kFactorKeyword.size());
  const std::string_view rest =
      line.substr(std::min(line.find_first_not_of(" \t:,;\""), line.size()));
  return rest.starts_with('=') ||
         (rest.find(',') != std::string_view::npos && absl::ascii_isdigit(rest[0]));
}

std::vector<std::string_view> worktodo_fields(std::string_view text) {
  const char* separators = text.find_first_of(",;") == std::string_view::npos ? "\t" : ",;";
  std::vector<std::string_view> fields;
  while (!(text = trim(text)).empty()) {
    const size_t end = std::min(text.find_first_of(separators), text.size());
    fields.push_back(trim(text.substr(0, end)));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return fields;
}

std::vector<std::string> parse_known_factors(std::string_view quoted) {
  if (quoted.size() < 2 || !quoted.ends_with('"')) {
    throw InputError("the known factors must end the line, in quotes");
  }
  std::vector<std::string> factors;
  for (const std::string_view field : worktodo_fields(quoted.substr(1, quoted.size() - 2))) {
    factors.push_back(parse_divisor(field, "known factor").get_str());
  }
  std::ranges::sort(factors, decimal_less);
  return factors;
}

bool is_assignment_id(std::string_view field) {
  return field.size() == 32 &&
         std::ranges::all_of(field, [](unsigned char c) { return std::isxdigit(c) != 0; });
}

// Leaves the exponent's primality untested.
Assignment parse_assignment(std::string_view arguments) {
  Assignment work;
  const size_t quote = arguments.find('"');
  if (quote != std::string_view::npos)
    work.known_factors = parse_known_factors(arguments.substr(quote));

  std::vector<std::string_view> fields = worktodo_fields(arguments.substr(0, quote));
  const std::string_view first = fields.empty() ? "" : fields.front();
  if (is_assignment_id(first)) work.id = upper_case(first);
  if (!work.id.empty() || first == "0" || equals_ignoring_case(first, "N/A")) {
    fields.erase(fields.begin());
  }
  if (fields.size() != 2 && fields.size() != 3) {
    throw InputError(R"(expected Factor=[ID,]EXPONENT,LO,HI[,"KNOWN FACTORS"], )"
                     "where ID is 32 hex digits or N/A");
  }
  work.exponent = static_cast<u64>(parse_number(without_m_prefix(fields[0]), "exponent", kMaxU64));
  work.bit_lo = static_cast<int>(parse_number(fields[1], "bit level", 127));
  work.bit_hi = fields.size() == 2 ? work.bit_lo + 1
                                   : static_cast<int>(parse_number(fields[2], "bit level", 128));
  if (work.bit_hi <= work.bit_lo) {
    throw InputError(fmt::format("the range from 2^{} to 2^{} is empty", work.bit_lo, work.bit_hi));
  }
  return work;
}

bool asks_for_any(std::string_view line, const std::set<Assignment>& assignments) {
  const auto arguments = factor_arguments(line);
  try {
    return arguments && assignments.contains(parse_assignment(*arguments));
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Worktodo parse_worktodo(std::string_view content, std::string_view name) {
  Worktodo worktodo;
  std::set<Assignment> seen;
  for (u64 number = 1; !content.empty(); ++number) {
    const std::string_view line = take_line(content);
    const auto arguments = factor_arguments(line);
    if (!arguments && !resembles_factor_line(line)) continue;
    try {
      if (!arguments) throw InputError("a work line must start with Factor=, outside any quotes");
      Assignment work = parse_assignment(*arguments);
      if (!is_prime(work.exponent)) {
        throw InputError(fmt::format("exponent {} is not prime", work.exponent));
      }
      if (seen.insert(work).second) worktodo.assignments.push_back(std::move(work));
    } catch (const InputError& fault) {
      worktodo.faults.push_back(fmt::format("{}, line {}: {}", name, number, fault.what()));
    }
  }
  return worktodo;
}

std::string without_assignments(std::string_view content, const std::set<Assignment>& finished) {
  std::string_view rest = without_mark(content);
  std::string kept(content.substr(0, content.size() - rest.size()));
  while (!rest.empty()) {
    const std::string_view line = take_line(rest);
    if (!asks_for_any(line, finished)) kept += line;
  }
  return kept;
}

std::string with_lines_added(std::string_view content, std::string_view added) {
  std::string joined(content);
  if (!without_mark(content).empty() && !content.ends_with('\n') && !content.ends_with('\r')) {
    joined += content.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
  }
  return joined.append(without_mark(added));
}

}  // namespace bydiv
