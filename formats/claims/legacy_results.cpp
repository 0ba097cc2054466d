#include "formats/claims/legacy_results.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "common/base/errors.h"
#include "common/math/numbers.h"
#include "formats/gimps/divisors.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kBlanks = " \t";

// In lower case, and without the no-break spaces of text from a web page or a spreadsheet's quotes.
std::string plain_words(std::string_view text) {
  return absl::StrReplaceAll(lower_case(text), {{"\xC2\xA0", " "}, {"\"", ""}, {"(s)", "s"}});
}

// Walks along a line of plain_words(), passing over blanks.
class Sentence {
 public:
  explicit Sentence(std::string_view text) : rest_(trim(text)) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  void skip(size_t count) { rest_ = trim(rest_.substr(count)); }

  bool accept(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    skip(word.size());
    return true;
  }

  void expect(std::string_view word) {
    if (!accept(word)) throw unexpected(fmt::format("'{}'", word));
  }

  bool accept_factor_word() { return accept("factors") || accept("factor"); }

  // Empty, with nothing taken, unless a digit comes next.
  std::string_view accept_digits() {
    const std::string_view run = rest_.substr(0, rest_.find_first_not_of(kDigits));
    const std::string_view after = rest_.substr(run.size());
    if (!run.empty() && !after.empty() && absl::ascii_isalpha(after[0])) {
      throw unexpected("a number");
    }
    skip(run.size());
    return run;
  }

  u64 number(std::string_view what, u64 max = kMaxU64) {
    if (!starts_with_digit(rest_)) throw unexpected("a number");
    return static_cast<u64>(parse_number(accept_digits(), what, max));
  }

  [[nodiscard]] InputError unexpected(std::string_view wanted) const {
    return InputError{rest_.empty() ? fmt::format("expected {} where the line ends", wanted)
                                    : fmt::format("expected {} at '{}'", wanted, excerpt(rest_))};
  }

 private:
  std::string_view rest_;
};

// Takes M23, M( 23 ), 2^23-1 or W23, and any known factors after it, as in M113/3391/23279.
std::optional<Claim> accept_number_name(Sentence& sentence) {
  Sentence ahead = sentence;
  Claim claim;
  const bool as_power = ahead.accept("2^");
  if (!as_power && ahead.accept("w")) {
    claim.form = Form::kWagstaff;
  } else if (!as_power && !ahead.accept("m")) {
    return std::nullopt;
  }
  const bool bracketed = ahead.accept("(");
  const std::string_view digits = ahead.rest().substr(0, ahead.rest().find_first_not_of(kDigits));
  const std::string_view after = ahead.rest().substr(digits.size());
  if (digits.empty() || (!after.empty() && absl::ascii_isalpha(after[0]))) return std::nullopt;
  ahead.skip(digits.size());
  if (bracketed && !ahead.accept(")")) return std::nullopt;
  if (as_power && (!ahead.accept("-") || !ahead.accept("1") || starts_with_digit(ahead.rest()))) {
    return std::nullopt;
  }
  claim.exponent = static_cast<u64>(parse_number(digits, "exponent", kMaxU64));
  while (ahead.accept("/") && starts_with_digit(ahead.rest())) {
    claim.known.push_back(parse_divisor(ahead.accept_digits(), "factor"));
  }
  sentence = ahead;
  return claim;
}

// Whether the word names a number that is neither Mersenne's nor Wagstaff's: F5, MM31, 3*2^5-1.
bool names_other_number(std::string_view word) {
  if (word.find_first_of(kDigits) == std::string_view::npos || all_digits(word)) return false;
  const bool starts_as_ours =
      contains("mw", word.substr(0, 1)) && starts_with_digit(word.substr(1));
  return !starts_as_ours || word.find_first_of("^*+") != std::string_view::npos;
}

std::string_view first_word(std::string_view text) {
  return trim(text).substr(0, trim(text).find_first_of(kBlanks));
}

std::string_view last_word(std::string_view text) {
  return trim(text).substr(trim(text).find_last_of(kBlanks) + 1);
}

// Whether a line that could not be read has the words of a result for one of our numbers.
bool resembles_result(std::string_view line) {
  const bool has_levels = contains(line, "2^");
  for (const std::string_view words : {"factor for ", "factors for "}) {
    const size_t at = line.find(words);
    if (at != std::string_view::npos && has_levels) {
      return !names_other_number(first_word(line.substr(at + words.size())));
    }
  }
  for (const std::string_view words :
       {"has a factor", "has factor", "has no factor", "no factor"}) {
    const size_t at = line.find(words);
    if (at != std::string_view::npos && (has_levels || !contains(words, "no "))) {
      return !names_other_number(last_word(line.substr(0, at)));
    }
  }
  return false;
}

// After a result may come a program's name, a checksum or a comment. Other words could narrow its
// meaning, and a second result means that a line was cut short and the next written after it.
void expect_end_of_result(const Sentence& sentence, bool any_remark) {
  const std::string_view rest = sentence.rest();
  const bool is_remark =
      rest.empty() || rest == "." || contains("[,;#", rest.substr(0, 1)) ||
      rest.starts_with("//") || rest.starts_with("- ") || rest.starts_with(". ") ||
      (rest.starts_with('w') && rest.find(':') == 3);  // Prime95's checksum, as "Wc1:"
  if (resembles_result(rest) || !(is_remark || any_remark)) {
    throw sentence.unexpected("the end of the result");
  }
}

// "from 2^67 to 2^68", or "to 2^68" for everything below.
Claim read_range(Sentence& sentence, Claim claim, u64 factor_count) {
  const auto level = [&] {
    sentence.expect("2^");
    return static_cast<int>(sentence.number("bit level", kMaxDivisorBits));
  };
  RangeClaim range{.factor_count = factor_count, .factors_on_other_lines = factor_count > 0};
  if (sentence.accept("from")) range.bit_lo = level();
  sentence.expect("to");
  range.bit_hi = level();
  const bool partial = contains(sentence.rest(), "partial");
  expect_end_of_result(sentence, partial);
  if (!partial) claim.searched = range;
  return claim;
}

// "47", or a list such as "3391, 23279 and 65993". An entry that ends in "..." is cut short.
Claim read_factors(Sentence& sentence, Claim claim, bool plural) {
  if (!starts_with_digit(sentence.rest())) throw sentence.unexpected("a factor");
  for (Sentence ahead = sentence; starts_with_digit(ahead.rest());) {
    const std::string_view digits = ahead.accept_digits();
    if (!ahead.accept("...")) claim.found.push_back(parse_divisor(digits, "factor"));
    sentence = ahead;
    for (const std::string_view link : {",", ";", "*", "and"}) ahead.accept(link);
    if (plural && ahead.rest() != sentence.rest()) sentence = ahead;
  }
  const std::string_view rest = sentence.rest();
  expect_end_of_result(sentence, !plural || rest.starts_with('(') || contains(rest, "id:"));
  // mfaktc puts a star after the levels, as in [TF:1:67*:...], if it stopped at this factor.
  const bool stopped = rest.starts_with("[tf:") && contains(rest.substr(0, rest.find(']')), "*");
  claim.counts_for_other_lines = !stopped;
  return claim;
}

// "no factor for M23 from ..." and "found 2 factors for M23 from ...".
std::optional<Claim> read_summary(Sentence sentence) {
  const bool found = sentence.accept("found");
  const bool none = sentence.accept("no");
  if (!none && !(found && starts_with_digit(sentence.rest()))) return std::nullopt;
  const u64 count = none ? 0 : sentence.number("count");
  if (!sentence.accept_factor_word() || !sentence.accept("for")) return std::nullopt;
  const std::string_view name = first_word(sentence.rest());
  std::optional<Claim> claim = accept_number_name(sentence);
  if (claim) return read_range(sentence, std::move(*claim), count);
  if (names_other_number(name)) return std::nullopt;
  throw sentence.unexpected("a number's name such as M23");
}

// "M23 has a factor: 47", "M( 23 )C: 47" and "M23 no factor to 2^5", with their kin.
std::optional<Claim> read_statement(Sentence sentence) {
  std::optional<Claim> claim = accept_number_name(sentence);
  if (!claim) return std::nullopt;
  const std::string_view rest = sentence.rest();
  for (const std::string_view whole : {"has a factor:", "has factors:", "no factor from"}) {
    if (!rest.empty() && whole.starts_with(rest)) throw InputError("the line is cut short");
  }
  if (sentence.accept("c:")) return read_factors(sentence, std::move(*claim), false);

  const bool has = sentence.accept("has");
  if (sentence.accept("no") && sentence.accept_factor_word()) {
    if (sentence.rest().starts_with("from") || sentence.rest().starts_with("to")) {
      return read_range(sentence, std::move(*claim), 0);
    }
  } else if (const size_t word = sentence.rest().find("factor"); has && word < 40) {
    sentence.skip(word);  // past "a", "2" or "a 70.5-bit"
    const bool plural = sentence.rest().starts_with("factors");
    sentence.accept_factor_word();
    if (sentence.accept(":") || starts_with_digit(sentence.rest())) {
      return read_factors(sentence, std::move(*claim), plural);
    }
  }
  return claim->known.empty() || resembles_result(rest) ? std::nullopt : claim;
}

}  // namespace

std::string_view without_date_and_user(std::string_view line) {
  while (true) {
    line = trim(line);
    size_t end = std::string_view::npos;
    if (line.starts_with('[')) {
      end = line.find(']');
    } else if (starts_ignoring_case(line, "uid:")) {
      end = line.find_first_of(",;\t");
    } else if (const size_t other = line.find_first_not_of("0123456789-:/.,;+*>|TtZz");
               other != std::string_view::npos && absl::ascii_isblank(line[other])) {
      end = other;  // a date, a time or a bullet
    }
    if (end == std::string_view::npos) return line;
    line.remove_prefix(end + 1);
  }
}

std::optional<Claim> read_legacy_result(std::string_view line) {
  const std::string words = plain_words(line);
  const Sentence sentence(without_date_and_user(words));
  std::optional<Claim> claim = read_summary(sentence);
  if (!claim) claim = read_statement(sentence);
  if (!claim && resembles_result(words)) {
    throw InputError(
        fmt::format("'{}' has the words of a result, but not its form", excerpt(line)));
  }
  return claim;
}

}  // namespace bydiv
