#include "coordinator/leasing/report_check.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "common/limits.h"
#include "common/math/primality.h"
#include "common/verifier.h"
#include "common/witness_counts.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/ledger/geometry.h"

namespace bydiv {
namespace {

void check_form(const std::optional<Lease>& lease, const Report& report) {
  constexpr Seconds kMaxBusy{1e9};
  if (!(report.busy.count() >= 0 && report.busy.count() <= kMaxBusy.count())) {
    throw InputError("the busy time must be a number of seconds, not negative");
  }
  if (report.findings.factors.size() + report.findings.witnesses.size() > kMaxHitsPerMessage) {
    throw InputError(fmt::format("a report may hold at most {} hits", kMaxHitsPerMessage));
  }
  // A witness that is sent twice must not count twice.
  for (const auto* hits : {&report.findings.factors, &report.findings.witnesses}) {
    if (std::ranges::adjacent_find(*hits, std::greater_equal()) != hits->end()) {
      throw InputError("hits must ascend, without repeats");
    }
  }
  if (lease && report.searched &&
      intersect(*report.searched, extent(lease->task.block, lease->cut)) != report.searched) {
    throw InputError("the searched positions lie outside the lease");
  }
}

// A report does not name its form, and its lease may be closed. A pair of exponent and divisor is a
// factor in at most one form.
Form form_of_factors(const std::vector<Hit>& factors) {
  for (const Form form : {Form::kWagstaff, Form::kDoubleMersenne, Form::kFermat}) {
    if (!factors.empty() && check_factor(factors.front(), form) == Verdict::kValid) return form;
  }
  return Form::kMersenne;
}

void note_fault(CheckedReport& checked, const char* kind, const Hit& hit, Verdict verdict) {
  if (checked.fault) return;
  checked.fault = fmt::format("it reported the false {} {} of {}, which {}", kind, hit.divisor,
                              checked.form.name(hit.exponent), describe(verdict, checked.form));
}

// A block in which these ascending hits get the same verdicts as in `block`. Where it can, it lists
// their exponents: one sieve then shows that all are prime, in place of a test for each hit.
Block listing_exponents_of(std::span<const Hit> hits, const Block& block) {
  if (hits.empty() || block.exponents.selection == Exponents::Selection::kOnlyListed ||
      !block.form.prime_exponents() || is_single(block)) {
    return block;
  }
  std::vector<u64> exponents;
  for (const Hit& hit : hits) {
    if (!block.form.takes_listed(hit.exponent) || !holds(block, hit)) return block;
    if (exponents.empty() || exponents.back() != hit.exponent) exponents.push_back(hit.exponent);
  }
  if (first_composite(exponents)) return block;
  return with_exponents(block, Exponents::list(std::move(exponents)));
}

void check_factors(const std::optional<Block>& block, const std::vector<Hit>& factors,
                   CheckedReport& checked) {
  const std::vector<Verdict> verdicts = check_all(factors, [&](const Hit& hit) {
    return block ? check_factor(*block, hit) : check_factor(hit, checked.form);
  });
  checked.prime_exponents = block && block->form.prime_exponents();
  for (size_t i = 0; i < factors.size(); ++i) {
    if (verdicts[i] == Verdict::kOutsideBlock) checked.prime_exponents = false;
    if (verdicts[i] == Verdict::kValid || verdicts[i] == Verdict::kOutsideBlock) {
      checked.true_factors.push_back(factors[i]);
    }
    if (verdicts[i] != Verdict::kValid) note_fault(checked, "factor", factors[i], verdicts[i]);
  }
}

// Requires that all the factors are true and lie in the block.
void check_witnesses(const Block& block, int level, const Findings& findings,
                     CheckedReport& checked) {
  const std::vector<bool> is_factor = which_are_factors(findings);
  std::vector<Hit> rest;
  for (size_t i = 0; i < is_factor.size(); ++i) {
    const Hit& witness = findings.witnesses[i];
    if (!is_factor[i] || !factor_is_witness(block.form, witness, level)) rest.push_back(witness);
  }
  const Block listing = listing_exponents_of(rest, block);
  const std::vector<Verdict> verdicts =
      check_all(rest, [&](const Hit& hit) { return check_witness(listing, hit, level); });
  for (size_t i = 0; i < rest.size(); ++i) {
    if (verdicts[i] != Verdict::kValid) note_fault(checked, "witness", rest[i], verdicts[i]);
  }
}

// Those of the true witnesses that are also witnesses at a stricter level.
std::vector<Hit> stricter_witnesses(Form form, const Findings& findings, int level) {
  if (level >= kNoWitnesses) return {};
  const std::vector<bool> is_factor = which_are_factors(findings);
  std::vector<Hit> stricter;
  for (size_t i = 0; i < is_factor.size(); ++i) {
    const auto& [exponent, q] = findings.witnesses[i];
    const u256 residue = is_factor[i] ? 1 : form.residue(q, exponent);
    if (residue <= (q - 1) >> level) stricter.push_back({exponent, q});
  }
  return stricter;
}

}  // namespace

std::optional<Interval<u256>> fresh_positions(const Lease& lease, const Report& report) {
  const auto wanted = lease.wanted();
  if (!wanted || !report.searched || report.searched->first > wanted->first) return std::nullopt;
  return intersect(*wanted, *report.searched);
}

std::string shown_error(const Report& report) {
  constexpr size_t kMaxErrorBytes = 500;
  return absl::CHexEscape(report.error.substr(0, kMaxErrorBytes));
}

Tally tally_of(const Lease& lease, Interval<u256> positions, const Findings& findings) {
  Tally tally;
  tally.positions = positions;
  const auto block = tidy_piece(lease.task.block, lease.cut, positions);
  if (!block) return tally;
  tally.block = block;
  tally.findings = findings_in(*block, findings);
  tally.kept.witnesses = stricter_witnesses(block->form, tally.findings, lease.kept_bits);
  tally.seen = counted_witnesses(*block, tally.findings);
  tally.expected = expect_witnesses(*block, lease.task.witness_bits).at_least();
  tally.amount = amount_of(*block, lease.task.method);
  return tally;
}

CheckedReport check_report(const std::optional<Lease>& lease, const Report& report) {
  check_form(lease, report);
  CheckedReport checked;
  checked.form = lease ? lease->task.block.form : form_of_factors(report.findings.factors);
  if (report.ending == Report::Ending::kMiscomputed) {
    checked.fault = "its own host refused a result: " + shown_error(report);
  }
  if (!lease || !report.searched) {
    check_factors(std::nullopt, report.findings.factors, checked);
    return checked;
  }
  const Block claimed = piece(lease->task.block, lease->cut, *report.searched);
  const std::vector<Hit>& factors = report.findings.factors;
  check_factors(listing_exponents_of(factors, claimed), factors, checked);
  if (!checked.fault) check_witnesses(claimed, lease->task.witness_bits, report.findings, checked);
  const auto fresh = fresh_positions(*lease, report);
  if (fresh && !checked.fault) checked.tally = tally_of(*lease, *fresh, report.findings);
  return checked;
}

}  // namespace bydiv
