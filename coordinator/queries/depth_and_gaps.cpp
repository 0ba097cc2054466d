#include "coordinator/queries/depth_and_gaps.h"

#include <cmath>

#include "coordinator/ledger/geometry.h"
#include "proto/bydiv/v1/results.pb.h"
#include "proto/convert.h"

namespace bydiv {
namespace {

// log2 of `last` + 1, which rounding never lifts to a level that has not been reached.
double bits_through(u256 last) {
  const int length = bit_length(last);
  if (last == u256::ones(length)) return length;
  return std::min(std::log2(static_cast<double>(last) + 1), length - 1e-6);
}

class RunGeometry {
 public:
  RunGeometry(Interval<u64> exponents, Form form) : exponents_(exponents), form_(form) {}

  // The parts of `window` that the profile leaves open and that can hold a candidate.
  [[nodiscard]] std::vector<Range> gaps(const Profile& profile, const Range& window) const {
    std::vector<Range> open;
    for (const Interval<u256>& span : open_ranges(profile, window, exponents_, form_)) {
      if (has_candidate({window.axis, span})) open.push_back({window.axis, span});
    }
    return open;
  }

  // From the smallest candidate to the end of what is covered.
  [[nodiscard]] Range reach(const Profile& profile) const {
    const bool all_k = std::ranges::all_of(
        profile, [](const CoveredRange& entry) { return entry.range.axis == Range::Axis::kK; });
    Range window = all_k ? Range{Range::Axis::kK, {1, 1}} : Range{Range::Axis::kDivisor, {2, 2}};
    for (const CoveredRange& entry : profile) {
      const u256 last = all_k ? entry.range.span.last : divisors(entry.range).last;
      window.span.last = std::max(window.span.last, last);
    }
    return window;
  }

  [[nodiscard]] double depth(const Range& reach, const std::vector<Range>& gaps) const {
    if (!gaps.empty() && gaps.front().span.first == reach.span.first) return 0;
    const u256 last = gaps.empty() ? reach.span.last : gaps.front().span.first - 1;
    return bits_through(divisors({reach.axis, {reach.span.first, last}}).last);
  }

  void fill(v1::Stretch::Kind kind, const Range& range, v1::Stretch& stretch) const {
    stretch.set_kind(kind);
    stretch.set_axis(range.axis == Range::Axis::kK ? v1::Block::AXIS_K : v1::Block::AXIS_DIVISOR);
    to_proto(range.span, stretch.mutable_range());
    const auto [first, last] = divisors(range);
    stretch.set_bits_low(first == 0 ? 0 : bits_through(first - 1));
    stretch.set_bits_high(bits_through(last));
  }

  [[nodiscard]] Interval<u256> divisors(const Range& range) const {
    return divisor_hull({Exponents::one(exponents_.first), range, form_});
  }

 private:
  [[nodiscard]] bool has_candidate(const Range& gap) const {
    if (!form_.has_k()) return gap.span.last >= 3;
    if (exponents_.first == exponents_.last)
      return k_interval(gap, exponents_.first, form_).has_value();
    return gap.axis == Range::Axis::kK || gap.span.last > form_.step(exponents_.first);
  }

  Interval<u64> exponents_;
  Form form_;
};

}  // namespace

double depth_of(const Profile& profile, u64 exponent, Form form) {
  if (profile.empty()) return 0;
  const RunGeometry geometry({exponent, exponent}, form);
  const Range reach = geometry.reach(profile);
  return geometry.depth(reach, geometry.gaps(profile, reach));
}

void describe_profile(const Profile& profile, Interval<u64> exponents, Form form,
                      std::optional<Interval<u256>> target, v1::CoverageRun& run) {
  const RunGeometry geometry(exponents, form);
  std::vector<Range> gaps;
  if (!profile.empty()) {
    const Range reach = geometry.reach(profile);
    gaps = geometry.gaps(profile, reach);
    run.set_depth_bits(geometry.depth(reach, gaps));
  }
  if (target) gaps = geometry.gaps(profile, {Range::Axis::kDivisor, *target});

  std::vector<std::pair<v1::Stretch::Kind, Range>> stretches;
  stretches.reserve(gaps.size() + profile.size());
  for (const Range& gap : gaps) stretches.emplace_back(v1::Stretch::KIND_GAP, gap);
  for (const auto& [range, source] : profile) {
    stretches.emplace_back(
        source == Source::kImported ? v1::Stretch::KIND_IMPORTED : v1::Stretch::KIND_SEARCHED,
        range);
  }
  std::ranges::sort(stretches, {},
                    [&](const auto& stretch) { return geometry.divisors(stretch.second).first; });
  for (const auto& [kind, range] : stretches) geometry.fill(kind, range, *run.add_stretches());
}

}  // namespace bydiv
