#include "kernels/lattice/ring_plan.h"

#include "kernels/lattice/norms.h"

namespace bydiv::lattice {
namespace {

// A sieve needs the corners of its tiles whole in 64 bits. Past this exponent a class has too few
// points to be worth one.
constexpr u64 kSievedExponentLimit = u64{1} << 48;

// A ring of up to this many tiles is searched in full, even with Request::near.
constexpr double kFewTiles = 16;

std::span<const Band> bands_for(u64 p, Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::kFp64 && p >= kFirstFp64Exponent && p < kFp64ExponentLimit) {
    return kFp64Bands;
  }
  return kIntegerBands;
}

Depth depth_for(const Tiling& tiling, u128 first_divisor, const Band& band, const Policy& policy) {
  if (tiling.ring().exponent >= kSievedExponentLimit) return {};
  const double points = tiling.points() / tiling.tiles();
  const bool integer = band.kind >= LadderKind::kMontgomery2;
  const double worthwhile =
      points * (integer ? policy.integer_limit_per_point : policy.fp64_limit_per_point);
  // Nothing may strike a divisor that is itself a sieving prime.
  const auto most = static_cast<u32>(std::min<u128>(first_divisor - 1, policy.max_limit));
  return {std::min(policy.pattern_limit, most), policy.pattern_period,
          static_cast<u32>(std::min<double>(worthwhile, most)), policy.pattern_spacing};
}

}  // namespace

const IdealTables& RingPlanner::tables_for(const Tiling& tiling, Interval<u128> q,
                                           const Depth& depth) {
  const Ring& ring = tiling.ring();
  constexpr size_t kMostKept = 16;
  const std::tuple key{ring.shape, ring.exponent, q.first, q.last, ring.rows, ring.columns, depth};
  if (tables_.size() == kMostKept && !tables_.contains(key)) tables_.clear();
  return tables_.try_emplace(key, tiling, depth).first->second;
}

std::vector<Hit> RingPlanner::hits_of(const Task& task, const Request& request,
                                      const std::function<Catch(const TileBatch&)>& search) {
  const Block& block = task.block;
  const u64 p = block.exponents.span.first;
  const auto slopes = positions_in(block, request.strand);
  const auto k = k_interval(block.range, p, block.form);
  if (!slopes || !k) return {};
  const Interval<u256> divisors{block.form.divisor(k->first, p), block.form.divisor(k->last, p)};

  std::vector<Hit> hits;
  for (const Band& band : bands_for(p, request.arithmetic)) {
    const auto in_band = intersect(divisors, Range::bits(band.low_bits, band.high_bits).span);
    if (!in_band) continue;
    const Interval<u128> q = narrow(*in_band);
    const Tiling tiling(shape_for(request.strand, block.form), p, q, request.policy.max_tile_words);
    const IdealTables& tables =
        tables_for(tiling, q, depth_for(tiling, q.first, band, request.policy));
    const Progression ladder{q.first, 0, p, task.witness_bits, block.form.tests_minus_one()};

    std::vector<Place> places;
    const auto search_places = [&] {
      const u64 at_once = TileBatch::kMaxTiles / places.size();
      for (u64 slope = slopes->first; slope <= slopes->last; slope += at_once) {
        const auto classes = static_cast<u32>(std::min(at_once, slopes->last - slope + 1));
        const Catch found = search({tiling.ring(), tables, band, ladder, places, slope, classes});
        for (const u128 divisor : found.divisors) {
          if (q.contains(divisor)) hits.push_back({p, divisor});
        }
      }
      places.clear();
    };
    tiling.for_each_place(tiling.tiles() > kFewTiles ? request.near : std::nullopt,
                          [&](const Place& place) {
                            places.push_back(place);
                            if (places.size() == TileBatch::kMaxTiles) search_places();
                          });
    if (!places.empty()) search_places();
  }
  // A composite divisor can have several points, and a class with y = 0 mod p holds (x, y) and
  // (x, -y).
  std::ranges::sort(hits);
  hits.erase(std::unique(hits.begin(), hits.end()), hits.end());
  return hits;
}

}  // namespace bydiv::lattice
