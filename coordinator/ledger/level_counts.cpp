#include "coordinator/ledger/level_counts.h"

#include <algorithm>
#include <utility>

#include "common/cost.h"
#include "common/math/primality.h"
#include "coordinator/ledger/expected_factors.h"
#include "coordinator/ledger/factored.h"
#include "coordinator/ledger/ledger.h"

namespace bydiv {
namespace {

// Adds one window to the counts, each of its exponents `weight` times.
class LevelCounter {
 public:
  // It counts the primes of a span up to `longest_counted`, and estimates those of a longer one.
  LevelCounter(LevelCounts& counts, double weight, double longest_counted)
      : counts_(counts), weight_(weight), longest_counted_(longest_counted) {}

  void add(Connection& db, const Block& window) {
    const Census census = take_census(window, coverage_of(db, window));
    for (const auto& [block, profile] : groups_of(census, window)) {
      add_group(block, census.profiles[profile]);
    }
    u64 previous = 0;
    for_each_factor_length(db, window, {}, [&](u64 exponent, int length) {
      counts_.levels[length - 1].factors += weight_;
      if (std::exchange(previous, exponent) != exponent) counts_.survivors -= weight_;
    });
  }

 private:
  double count_of(const Block& block) {
    const Exponents& exponents = block.exponents;
    if (is_list(exponents)) return static_cast<double>(exponents.listed.size());
    const auto primes =
        exponents.span.size() <= longest_counted_ ? count_primes(exponents.span) : std::nullopt;
    counts_.estimated |= !primes;
    return primes ? static_cast<double>(*primes - exponents.listed.size()) : exponent_count(block);
  }

  // A range of k lies at other levels for each exponent, so such a group is taken in narrow parts.
  void add_group(const Block& group, const Profile& profile) {
    constexpr u64 kPartsOfExponent = 256;
    const bool by_k = !profile.empty() && profile.back().range.axis == Range::Axis::kK;
    if (!by_k) return add_alike(group, profile);
    for (std::optional<Block> rest = group; rest;) {
      const u64 first = rest->exponents.span.first;
      Halves halves = split_after(*rest, Cut::kExponents, u256{first} + first / kPartsOfExponent);
      add_alike(halves.head.value(), profile);
      rest = std::move(halves.tail);
    }
  }

  void add_alike(Block block, const Profile& profile) {
    const double all = count_of(block);
    counts_.exponents += weight_ * all;
    counts_.survivors += weight_ * all;
    const Interval<u64> span = block.exponents.span;
    Profile searched = profile;
    std::erase_if(searched,
                  [](const CoveredRange& entry) { return entry.source != Source::kSearched; });

    for (const auto& [first, last] : covered_ranges(profile, block.range, span, block.form)) {
      for (int bits = bit_length(first) - 1; bits < bit_length(last); ++bits) {
        // Nothing below the smallest candidate needs to be covered.
        Range level = Range::bits(bits, bits + 1);
        level.span.first = std::max(level.span.first, block.form.divisor(1, span.first));
        const auto covered = intersect(level.span, {first, last});
        if (!covered) continue;
        block.range.span = *covered;
        const auto part = with_small_enough_exponents(block);
        if (!part) continue;
        LevelCounts::Level& counted = counts_.levels[bits];
        counted.expected += weight_ * expected_factors(*part);
        if (*covered != level.span) continue;
        const double count = weight_ * (part->exponents.span == span ? all : count_of(*part));
        counted.exponents += count;
        if (!open_ranges(searched, level, span, block.form).empty()) counted.imported += count;
      }
    }
  }

  LevelCounts& counts_;
  double weight_;
  double longest_counted_;
};

}  // namespace

void LevelCounts::add(Connection& db, const Block& window) {
  LevelCounter(*this, 1, 0x1p64).add(db, window);
}

void LevelCounts::add_sample(Connection& db, const Stratum& stratum) {
  constexpr double kLongestCounted = 1 << 24;  // in a few milliseconds
  double weight = 1;
  if (stratum.sample != stratum.whole) {
    sampled = true;
    weight =
        exponent_count(stratum.whole) / static_cast<double>(list_exponents(stratum.sample).size());
  }
  LevelCounter(*this, weight, kLongestCounted).add(db, stratum.sample);
}

}  // namespace bydiv
