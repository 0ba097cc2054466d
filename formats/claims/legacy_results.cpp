#include "formats/claims/legacy_results.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "common/base/errors.h"
#include "common/math/numbers.h"
#include "formats/gimps/divisors.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

// Walks along a line in lower case, passing over blanks.
class Sentence {
 public:
  explicit Sentence(std::string_view text) : rest_(text) {}

  bool accept(std::string_view words) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(words)) return false;
    rest_.remove_prefix(words.size());
    return true;
  }

  void expect(std::string_view words) {
    if (!accept(words)) throw unexpected(fmt::format("'{}'", words));
  }

  void skip_past_any(std::string_view characters) {
    const size_t at = rest_.find_first_of(characters);
    if (at != std::string_view::npos) rest_.remove_prefix(at + 1);
  }

  [[nodiscard]] bool at_digit() const {
    return !trim(rest_).empty() && absl::ascii_isdigit(trim(rest_)[0]);
  }
  [[nodiscard]] bool mentions(std::string_view words) const {
    return rest_.find(words) != std::string_view::npos;
  }

  std::string_view digits() {
    rest_ = trim(rest_);
    const std::string_view run = rest_.substr(0, rest_.find_first_not_of("0123456789"));
    const std::string_view after = rest_.substr(run.size());
    if (run.empty() || (!after.empty() && absl::ascii_isalpha(after[0])))
      throw unexpected("a number");
    rest_ = after;
    return run;
  }

  u64 exponent() { return static_cast<u64>(parse_number(digits(), "exponent", kMaxU64)); }

  // "from 2^67 to 2^68", or "to 2^68" for everything below.
  Claim::Bits bits() {
    Claim::Bits range;
    if (accept("from")) range.low = power_of_two();
    expect("to");
    range.high = power_of_two();
    return range;
  }

 private:
  int power_of_two() {
    expect("2^");
    return static_cast<int>(parse_number(digits(), "bit level", 128));
  }

  [[nodiscard]] InputError unexpected(std::string_view wanted) const {
    return InputError{fmt::format("expected {} at '{}'", wanted, excerpt(rest_))};
  }

  std::string_view rest_;
};

void skip_date_and_user(Sentence& sentence) {
  if (sentence.accept("[")) sentence.skip_past_any("]");
  if (sentence.accept("uid:")) sentence.skip_past_any(",;\t");
}

}  // namespace

std::string plain_words(std::string_view text) {
  return absl::StrReplaceAll(lower_case(text), {{"\xC2\xA0", " "}});
}

std::optional<Claim> LegacyResults::read(std::string_view line) {
  const std::string lower = plain_words(line);
  Sentence sentence(lower);
  skip_date_and_user(sentence);
  const bool partial = sentence.mentions("partially tested");
  Claim claim;

  if (sentence.accept("no factor for m")) {
    claim.exponent = sentence.exponent();
    claim.searched = sentence.bits();
  } else if (sentence.accept("found") && sentence.at_digit()) {
    const u256 count = parse_number(sentence.digits(), "count");
    if (!sentence.accept("factors for m")) sentence.expect("factor for m");
    claim.exponent = sentence.exponent();
    claim.searched = sentence.bits();
    if (auto earlier = unsummed_.extract(claim.exponent)) {
      claim.also_in_range = std::move(earlier.mapped());
    }
    if (claim.also_in_range.size() < count) claim.doubt = "its factors are not in the file";
  } else if (sentence.accept("m") && sentence.at_digit() && sentence.mentions(" factor")) {
    claim.exponent = sentence.exponent();
    if (sentence.accept("has a factor:")) {
      claim.values = {parse_divisor(sentence.digits(), "factor")};
      if (sentence.accept("[tf:")) unsummed_[claim.exponent].push_back(claim.values[0]);
      return claim;
    }
    if (!sentence.accept("no factor")) return std::nullopt;
    claim.searched = sentence.bits();
  } else if (sentence.mentions("has a factor:") ||
             (sentence.mentions("factor") && sentence.mentions("from 2^"))) {
    throw InputError(fmt::format("'{}' is no result for a Mersenne number", excerpt(line)));
  }
  if (partial || !claim.searched) return std::nullopt;
  return claim;
}

}  // namespace bydiv
