#include "common/proof.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/cost.h"
#include "common/lattice.h"
#include "common/verifier.h"
#include "common/witness_counts.h"

namespace bydiv {
namespace {

constexpr double kFalseAlarmChance = 1e-6;
constexpr double kShownChance = 0.99;
constexpr double kLossToShow = 0.5;

// The smallest n for which a Poisson count is at most n with a chance above `chance`.
i64 poisson_quantile(double mean, double chance) {
  if (mean <= 0) return 0;
  double log_term = -mean;
  double sum = std::exp(log_term);
  i64 n = 0;
  while (sum <= chance) {
    log_term += std::log(mean / static_cast<double>(++n));
    sum += std::exp(log_term);
  }
  return n;
}

// The smallest loss that leaves fewer than `needed` witnesses with the chance kShownChance.
double smallest_shown_loss(double mean, i64 needed) {
  double hidden = 0;
  double shown = 1;
  while (shown - hidden > 1e-3) {
    const double loss = (hidden + shown) / 2;
    (poisson_quantile(mean * (1 - loss), kShownChance) < needed ? shown : hidden) = loss;
  }
  return shown;
}

Block pass_of(const Block& block, u64 exponent) {
  return whole_pass(with_exponents(block, Exponents::one(exponent)));
}

Expectation expect_evidence(const Proof& proof) {
  Expectation total;
  const auto add = [&](const Block& block) {
    const Expectation more = expect_witnesses(block, proof.level);
    total.mean += more.mean;
    total.slack += more.slack;
  };
  for (const Proof::Part& part : proof.parts) {
    if (proof.kind == Proof::Kind::kLinear) {
      add(part.block);
      continue;
    }
    for (const u64 exponent : list_exponents(part.block)) add(pass_of(part.block, exponent));
  }
  return total;
}

// Why the proof is too large to check quickly, or cannot be checked at all; empty if it can be.
std::string size_fault(const Proof& proof) {
  const bool lattice = proof.kind == Proof::Kind::kLattice;
  double exponents = 0;  // an estimate, so the limits below have a margin
  size_t hits = 0;
  for (const auto& [block, part_hits] : proof.parts) {
    if (!block.form.has_k()) return "composite exponents have no proofs";
    if (lattice &&
        (!has_lattice(block.form) || bit_length(divisor_hull(block).last) > kLatticeBits)) {
      return "no lattice pass searches such a range";
    }
    exponents += exponent_count(block);
    if (block.exponents.selection == Exponents::Selection::kExceptListed) {
      exponents += static_cast<double>(block.exponents.listed.size()) / 2;
    }
    hits += part_hits.size();
  }
  const auto most = static_cast<double>(lattice ? kMaxProofParts : kMaxProofExponents);
  if (proof.parts.size() > kMaxProofParts || exponents > 2 * most || hits > kMaxProofHits) {
    return "it has more ranges, exponents or witnesses than a proof may have";
  }
  return "";
}

std::string describe_hit(const Block& block, const Hit& hit) {
  return fmt::format("{} of {}", hit.divisor, block.form.name(hit.exponent));
}

ProofCheck search_again(const Proof& proof) {
  ProofCheck check{.fault = "", .shown_loss = 0};
  double tried = 0;
  for (const auto& [block, listed] : proof.parts) {
    std::vector<Hit> factors;
    for (const u64 exponent : list_exponents(block)) {
      const auto k = k_interval(block.range, exponent, block.form);
      if (!k) continue;
      if ((tried += k->size()) > kMaxShortProofK) return {"its ranges are not short"};
      for (u256 at = k->first; at <= k->last; at = at + 1) {
        const Hit hit{exponent, block.form.divisor(at, exponent)};
        if (block.form.allows_mod_8(hit.divisor) &&
            block.form.residue(hit.divisor, exponent) == 1 &&
            check_factor(block, hit) == Verdict::kValid) {
          factors.push_back(hit);
        }
      }
    }
    if (factors != listed) return {"a new search finds other factors than it lists"};
    check.expected_hits += static_cast<double>(factors.size());
  }
  return check;
}

ProofCheck count_witnesses(const Proof& proof) {
  std::vector<Hit> all;
  for (const auto& [block, witnesses] : proof.parts) {
    const u64 smallest = block.exponents.span.first;
    if (!has_counted_witnesses(with_exponents(block, Exponents::one(smallest)))) {
      return {fmt::format("the witnesses of {} cannot be counted in its range",
                          block.form.name(smallest))};
    }
    for (const Hit& witness : witnesses) {
      if (!is_evidence(block, witness, proof.kind, proof.level)) {
        return {describe_hit(block, witness) + " is not a witness of its range"};
      }
      all.push_back(witness);
    }
  }
  // Each witness counts once, so a proof gains nothing by listing ranges that overlap.
  std::ranges::sort(all);
  if (std::ranges::adjacent_find(all) != all.end()) return {"it lists a witness twice"};

  const Expectation expected = expect_evidence(proof);
  // Far more than any proof can list. The cap bounds the time that the quantiles take.
  const double least = std::min(expected.at_least(), 2.0 * kMaxProofHits);
  const i64 needed = poisson_quantile(least, kFalseAlarmChance);
  ProofCheck check{.fault = "", .expected_hits = expected.mean};
  if (std::ssize(all) < needed) {
    check.fault = fmt::format("it has {} witnesses where {:.0f} are expected, so work was skipped",
                              all.size(), expected.mean);
    return check;
  }
  check.shown_loss = smallest_shown_loss(std::min(expected.mean, 4.0 * kMaxProofHits), needed);
  if (check.shown_loss > kLossToShow) {
    check.fault = fmt::format(
        "it is too weak: with {:.0f} witnesses to expect, half the work could have been skipped",
        expected.mean);
  }
  return check;
}

}  // namespace

bool is_evidence(const Block& block, const Hit& witness, Proof::Kind kind, int level) {
  return check_witness(block, witness, level) == Verdict::kValid &&
         block.form.residue(witness.divisor, witness.exponent) != 1 &&
         counted_witnesses(block, {{}, {witness}}) == 1 &&
         (kind != Proof::Kind::kLattice || in_classes(pass_of(block, witness.exponent), witness));
}

ProofCheck check_proof(const Proof& proof) {
  if (proof.parts.empty()) return {"it names no range"};
  if (std::string fault = size_fault(proof); !fault.empty()) return {std::move(fault)};
  return proof.kind == Proof::Kind::kShort ? search_again(proof) : count_witnesses(proof);
}

}  // namespace bydiv
