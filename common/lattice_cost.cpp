#include "common/lattice_cost.h"

#include <cmath>

#include "common/lattice.h"

namespace bydiv {

double lattice_cost(const Block& block, double ladder_cost) {
  constexpr double kClassCost = 20'000;     // finding the class's point, and starting its sieve
  constexpr double kSievedAreaCost = 0.05;  // as a share of the ladder's cost for the same q
  const Interval<u256> q = divisor_hull(block);
  // A class is sieved in tiles that cover its ring. A thin ring fills little of them.
  const double thickness = q.size() / (static_cast<double>(q.last) + 1);
  const double per_candidate = 1 + kSievedAreaCost * 24 / 5 / std::sqrt(thickness);
  double total = ladder_cost * share_of_strand(block, Strand::kLinear) / 4;
  for (const auto& [strand, tested] :
       {std::pair{Strand::kGauss, 1.0 / 8}, std::pair{Strand::kEisenstein, 1.0 / 12}}) {
    if (const auto classes = positions_in(block, strand)) {
      total += classes->size() * kClassCost +
               ladder_cost * share_of_strand(block, strand) * tested * per_candidate;
    }
  }
  return total;
}

}  // namespace bydiv
