#include "coordinator/queries/proofs.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "common/cost.h"
#include "common/lattice.h"
#include "common/math/numbers.h"
#include "common/proof.h"
#include "common/witness_counts.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/queries/result_units.h"
#include "proto/bydiv/v1/export.pb.h"
#include "proto/convert.h"
#include "proto/convert_proof.h"

namespace bydiv {
namespace {

constexpr size_t kProofsPerPage = 200;

// What is kept for a result, or for several. Units keep all their witnesses from some level up, and
// a lattice pass has a subset of a linear search's. So several units together have all witnesses of
// the highest of their levels, and of the lattice's kind if any of them is a lattice unit.
struct Evidence {
  int level = -1;  // without any unit
  bool lattice = false;
  double candidates = 0;  // the witnesses to expect at level 0

  [[nodiscard]] double expected() const { return level < 0 ? 0 : std::ldexp(candidates, -level); }
  [[nodiscard]] bool suffices() const { return expected() >= kProofWitnesses; }
  // Requires the same kind.
  [[nodiscard]] Evidence with(const Evidence& other) const {
    return {std::max(level, other.level), other.lattice, candidates + other.candidates};
  }
};

// The results of one proof.
struct ProofGroup {
  std::vector<size_t> entries = {};
  Evidence evidence = {};
  bool is_short = false;
};

ResultRanges read_results(const v1::ListProofsRequest& request) {
  const std::string& token = request.page_token();
  const u256 first = token.empty() ? 0 : parse_number(token, "page token", kMaxU64);
  ResultRanges results;
  for (const v1::Block& message : request.results()) {
    const Block block = from_proto(message);
    const auto& [span, selection, listed] = block.exponents;
    const Interval<u256> q = block.range.span;
    const bool is_list = selection == Exponents::Selection::kOnlyListed;
    if (results.ranges.empty()) results.form = block.form;
    if (block.form != results.form || !block.form.has_k() || block.classes ||
        (!is_list && span.first != span.last) ||
        (block.range.axis == Range::Axis::kDivisor &&
         (q.first == 0 ||
          block.range != Range::bits(bit_length(q.first) - 1, bit_length(q.last))))) {
      throw InputError("proofs are for listed exponents of one form, by whole bit levels or by k");
    }
    for (const u64 exponent : is_list ? listed : std::vector{span.first}) {
      if (exponent < first) continue;
      results.entries.push_back({exponent, static_cast<u32>(results.ranges.size())});
    }
    results.ranges.push_back(block.range);
    if (results.entries.size() > kMaxProofExponents) throw InputError("too many results to prove");
  }
  std::ranges::stable_sort(results.entries, {}, &ResultRanges::Entry::exponent);
  return results;
}

double k_of_result(const ResultRanges& results, size_t entry) {
  const auto [exponent, range] = results.entries[entry];
  const auto k = k_interval(results.ranges[range], exponent, results.form);
  return k ? k->size() : 0;
}

std::vector<Evidence> survey_evidence(Connection& db, const ResultRanges& results) {
  std::vector<Evidence> all(results.entries.size());
  for_each_unit_behind(db, results, [&](const Unit& unit, Seconds, std::span<const size_t> met) {
    for (const size_t entry : met) {
      all[entry].level = std::max(all[entry].level, unit.kept_bits);
      all[entry].lattice |= unit.task.method == Method::kLattice;
    }
  });
  // One exponent of each range gives the witnesses for each k, which differ little between them.
  constexpr int kProbeLevel = 4;
  std::vector<double> per_k(results.ranges.size());
  for (size_t entry = 0; entry < all.size(); ++entry) {
    const double k = k_of_result(results, entry);
    if (k == 0 || !has_counted_witnesses(results.block(entry))) continue;
    double& density = per_k[results.entries[entry].range];
    if (density == 0) {
      density =
          std::ldexp(expect_witnesses(results.block(entry), kProbeLevel).mean, kProbeLevel) / k;
    }
    all[entry].candidates =
        density * k * (all[entry].lattice ? tested_share(whole_pass(results.block(entry))) : 1);
  }
  return all;
}

// Sorts results into proofs, in the order of their exponents.
class ProofGrouping {
 public:
  explicit ProofGrouping(const ResultRanges& results) : results_(results) {}

  [[nodiscard]] size_t size() const { return groups_.size(); }

  void add(size_t entry, const Evidence& evidence) {
    if (evidence.suffices()) return groups_.push_back({{entry}, evidence});
    if (evidence.level < 0 || evidence.level >= kNoWitnesses || evidence.candidates == 0) {
      return without_witnesses_.push_back(entry);
    }
    Batches& batches = batches_.at(evidence.lattice);
    batches.open.entries.push_back(entry);
    batches.open.evidence = batches.open.evidence.with(evidence);
    if (!batches.open.evidence.suffices()) return;
    batches.last_full = groups_.size();
    groups_.push_back(std::exchange(batches.open, {}));
  }

  // A result that is in none of the groups has no proof.
  std::vector<ProofGroup> finish() && {
    for (Batches& batches : batches_) {
      const ProofGroup& rest = batches.open;
      if (rest.entries.empty()) continue;
      std::vector<size_t>* home = &without_witnesses_;
      if (batches.last_full) {
        ProofGroup& last = groups_[*batches.last_full];
        if (const Evidence both = last.evidence.with(rest.evidence); both.suffices()) {
          last.evidence = both;
          home = &last.entries;
        }
      }
      home->insert(home->end(), rest.entries.begin(), rest.entries.end());
    }
    group_short_results();
    return std::move(groups_);
  }

 private:
  struct Batches {
    ProofGroup open;
    std::optional<size_t> last_full;
  };

  void group_short_results() {
    std::ranges::sort(without_witnesses_);
    double room = -1;
    for (const size_t entry : without_witnesses_) {
      const double k = k_of_result(results_, entry);
      if (k > kMaxShortProofK) continue;
      if (k > room || groups_.back().entries.size() == kMaxProofParts) {
        if (groups_.size() >= 2 * kProofsPerPage) return;
        groups_.push_back({.is_short = true});
        room = kMaxShortProofK;
      }
      groups_.back().entries.push_back(entry);
      room -= k;
    }
  }

  const ResultRanges& results_;
  std::array<Batches, 2> batches_;  // linear, then lattice
  std::vector<size_t> without_witnesses_;
  std::vector<ProofGroup> groups_;
};

// As a span, a span with exceptions or a list, whichever is shortest.
Exponents shortest_selection(std::vector<u64> list, Form form) {
  if (list.size() == 1) return Exponents::one(list.front());
  const Block all{{{list.front(), list.back()}}, Range::bits(0, 1), form};
  if (exponent_count(all) > 1.8 * static_cast<double>(list.size())) {
    return Exponents::list(std::move(list));
  }
  Exponents span = all.exponents;
  std::ranges::set_difference(list_exponents(all), list, std::back_inserter(span.listed));
  if (!span.listed.empty()) span.selection = Exponents::Selection::kExceptListed;
  return span;
}

// `kept` ascends, and holds what units have kept for these results and others.
Proof assemble_proof(Connection& db, const ResultRanges& results, const ProofGroup& group,
                     const std::vector<Hit>& kept) {
  Proof proof;
  proof.kind = group.is_short           ? Proof::Kind::kShort
               : group.evidence.lattice ? Proof::Kind::kLattice
                                        : Proof::Kind::kLinear;
  if (!group.is_short) {
    proof.level = group.evidence.level + std::ilogb(group.evidence.expected() / kProofWitnesses);
  }
  std::map<u32, std::pair<std::vector<u64>, std::vector<Hit>>> by_range;
  for (const size_t entry : group.entries) {
    const auto [exponent, range] = results.entries[entry];
    auto& [exponents, hits] = by_range[range];
    exponents.push_back(exponent);
    if (group.is_short) {
      std::ranges::copy(factors_in(db, results.block(entry)), std::back_inserter(hits));
      continue;
    }
    for (const Hit& hit : std::span(std::ranges::lower_bound(kept, exponent, {}, &Hit::exponent),
                                    std::ranges::upper_bound(kept, exponent, {}, &Hit::exponent))) {
      if (is_evidence(results.block(entry), hit, proof.kind, proof.level)) hits.push_back(hit);
    }
  }
  for (auto& [range, part] : by_range) {
    proof.parts.push_back({{shortest_selection(std::move(part.first), results.form),
                            results.ranges[range], results.form},
                           std::move(part.second)});
  }
  return proof;
}

std::vector<Hit> kept_witnesses(Connection& db, const ResultRanges& results) {
  std::vector<Hit> kept;
  for_each_unit_behind(db, results, [&](const Unit& unit, Seconds, std::span<const size_t>) {
    // A sweep's factors are witnesses too, and outnumber the others by far.
    std::ranges::copy_if(unit.kept, std::back_inserter(kept), [&](const Hit& hit) {
      return results.form.residue(hit.divisor, hit.exponent) != 1;
    });
  });
  std::ranges::sort(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return kept;
}

}  // namespace

void list_proofs(Connection& db, const v1::ListProofsRequest& request,
                 v1::ListProofsResponse& page) {
  ResultRanges results = read_results(request);
  const std::vector<Evidence> evidence = survey_evidence(db, results);
  ProofGrouping grouping(results);
  for (size_t entry = 0; entry < evidence.size(); ++entry) {
    const u64 exponent = results.entries[entry].exponent;
    if (grouping.size() >= kProofsPerPage && exponent != results.entries[entry - 1].exponent) {
      page.set_next_page_token(std::to_string(exponent));
      results.entries.resize(entry);
      break;
    }
    grouping.add(entry, evidence[entry]);
  }

  const std::vector<Hit> kept = kept_witnesses(db, results);
  size_t unproved = results.entries.size();
  for (const ProofGroup& group : std::move(grouping).finish()) {
    const Proof proof = assemble_proof(db, results, group, kept);
    if (!check_proof(proof).fault.empty()) continue;
    to_proto(proof, page.add_proofs());
    unproved -= group.entries.size();
  }
  page.set_unproved(unproved);
}

}  // namespace bydiv
