#include "common/lattice_cost.h"

#include <cmath>
#include <numbers>

namespace bydiv {
namespace {

struct StrandSize {
  double cell;          // the area for each point of a class, in units of p^2
  double candidates;    // its share of the linear search's candidates
  double with_a_shape;  // the share of those that it enumerates
};

constexpr StrandSize size_of(Strand strand) {
  return strand == Strand::kGauss ? StrandSize{64, 1.0 / 2, 1.0 / 4}
                                  : StrandSize{72 * std::numbers::sqrt3, 1.0 / 4, 1.0 / 3};
}

// The cost of enumerating every class of the Gauss or the Eisenstein strand. The constants are
// fitted to an H200, and docs/performance.md compares the result with it.
double enumeration_cost(const Block& block, Strand strand, double ladder_cost) {
  constexpr double kTileCost = 3'500;  // finding its corner and its patterns
  constexpr double kSievedPointCost = 0.2;
  constexpr double kCandidateCost = 1.05;  // against one of the linear search, with both sieves
  constexpr double kTileSide = 1024;
  const StrandSize size = size_of(strand);
  const auto p = static_cast<double>(block.exponents.span.first);
  const Interval<u256> q = divisor_hull(block);

  // The next four are sizes of one class.
  const double points = std::numbers::pi * q.size() / (size.cell * p * p);
  const double across = 2 * std::sqrt(static_cast<double>(q.last) / size.cell) / p;
  const double sieved = std::min(across * across, points + 3 * across * kTileSide);
  const double tiles = std::max(sieved / (kTileSide * kTileSide), 1.0);

  // A sieve to depth L leaves candidates in proportion to 1 / log L, and the linear one reaches
  // about 2^26.
  const double depth_bits = std::clamp(std::log2(points / tiles) + 1, 7.0, 21.0);
  return p / 2 * (tiles * kTileCost + sieved * kSievedPointCost) +
         ladder_cost * size.candidates * size.with_a_shape * kCandidateCost * 26 / depth_bits;
}

}  // namespace

bool can_enumerate(const Block& block, Strand strand) {
  return strand != Strand::kLinear && holds_any_of(block, strand) &&
         bit_length(divisor_hull(block).last) <= kEnumeratedBits;
}

bool enumerates(const Block& block, Strand strand, double ladder_cost) {
  constexpr double kFarLonger = 16;
  constexpr double kNoTime = 1e8;  // a tenth of a second for one core
  return can_enumerate(block, strand) &&
         enumeration_cost(block, strand, ladder_cost) <
             kNoTime + kFarLonger * ladder_cost * size_of(strand).candidates;
}

double lattice_cost(const Block& block, double ladder_cost) {
  const bool all_linear = !holds_any_of(whole_pass(block), Strand::kGauss);
  double total = ladder_cost * share_of_strand(block, Strand::kLinear) / (all_linear ? 1 : 4);
  for (const Strand strand : {Strand::kGauss, Strand::kEisenstein}) {
    if (enumerates(block, strand, ladder_cost)) {
      total += enumeration_cost(block, strand, ladder_cost) * share_of_strand(block, strand);
    } else if (holds_any_of(block, strand)) {
      total += ladder_cost * size_of(strand).candidates;
    }
  }
  return total;
}

}  // namespace bydiv
