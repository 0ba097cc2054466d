// What a user asks for: the same type from the command line to the database.
#pragma once

#include <optional>

#include "common/cost.h"

namespace bydiv {

// What becomes of an exponent once it has a factor in the job's range. The values of this type and
// the next are stored in databases.
enum class AfterFactor {
  kContinue,     // it is searched to the end of the range
  kStop,         // it ends at its smallest factor
  kFinishLevel,  // it ends with the bit level that holds its smallest factor
};

// A campaign takes every exponent without a known factor from its present depth to a target.
enum class Campaign {
  kNone,
  kToEndOfRange,
  kToGimpsDepth,  // each exponent has a target of its own, and the range ends at the deepest
};

struct JobSpec {
  // With kOnlyListed, the list is not stored here but passed beside it, as an ExponentSet.
  Block block;
  std::optional<Method> method = {};
  AfterFactor after_factor = AfterFactor::kContinue;
  bool skip_factored = false;
  std::optional<int> witness_bits = {};
  // GIMPS work. Its result bears this program's name, so imports do not count.
  bool assigned = false;
  Campaign campaign = Campaign::kNone;

  [[nodiscard]] bool has_list() const {
    return block.exponents.selection == Exponents::Selection::kOnlyListed;
  }
  [[nodiscard]] Method method_for(const Block& part) const {
    return method ? *method : cheaper_method(part);
  }
  // A job with a witness level of its own must count every witness itself.
  [[nodiscard]] bool uses_ledger() const { return !witness_bits; }
  [[nodiscard]] bool is_campaign() const { return campaign != Campaign::kNone; }
  // Whether a factor that the job finds calls off the rest of its exponent's range.
  [[nodiscard]] bool ends_after_factor() const { return after_factor != AfterFactor::kContinue; }
};

// How far into its range the job searches an exponent whose smallest factor is `smallest`.
[[nodiscard]] inline u256 last_wanted(const JobSpec& spec, const Hit& smallest) {
  const u256& end = spec.block.range.span.last;
  if (!spec.ends_after_factor()) return end;
  const u256 divisor = spec.after_factor == AfterFactor::kStop
                           ? smallest.divisor
                           : u256::ones(bit_length(smallest.divisor));
  return std::min(end, position_of(spec.block, {smallest.exponent, divisor}));
}

}  // namespace bydiv
