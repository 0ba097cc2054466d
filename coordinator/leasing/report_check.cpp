#include "coordinator/leasing/report_check.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "common/base/threads.h"
#include "common/limits.h"
#include "common/math/primality.h"
#include "common/verifier.h"
#include "common/witness_counts.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/ledger/geometry.h"

namespace bydiv {
namespace {

// check(hit) for each hit, in order. Long lists are shared among up to eight threads.
template <class Check>
std::vector<Verdict> check_all(std::span<const Hit> hits, const Check& check) {
  constexpr size_t kHitsWorthAThread = 4096;
  static const size_t cores = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  const size_t parts = std::clamp<size_t>(hits.size() / kHitsWorthAThread, 1, cores);
  std::vector<Verdict> verdicts(hits.size());
  on_threads(static_cast<int>(parts), [&](size_t part) {
    for (size_t i = hits.size() * part / parts; i < hits.size() * (part + 1) / parts; ++i) {
      verdicts[i] = check(hits[i]);
    }
  });
  return verdicts;
}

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

void check_witnesses(const Block& block, int level, const std::vector<Hit>& witnesses,
                     CheckedReport& checked) {
  const std::vector<Verdict> verdicts =
      check_all(witnesses, [&](const Hit& hit) { return check_witness(block, hit, level); });
  for (size_t i = 0; i < witnesses.size(); ++i) {
    if (verdicts[i] != Verdict::kValid) note_fault(checked, "witness", witnesses[i], verdicts[i]);
  }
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
  for (const Hit& witness : tally.findings.witnesses) {
    if (lease.kept_bits < kNoWitnesses && block->form.residue(witness.divisor, witness.exponent) <=
                                              ((witness.divisor - 1) >> lease.kept_bits)) {
      tally.kept.witnesses.push_back(witness);
    }
  }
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
  const auto& [factors, witnesses] = report.findings;
  check_factors(listing_exponents_of(factors, claimed), factors, checked);
  check_witnesses(listing_exponents_of(witnesses, claimed), lease->task.witness_bits, witnesses,
                  checked);
  const auto fresh = fresh_positions(*lease, report);
  if (fresh && !checked.fault) checked.tally = tally_of(*lease, *fresh, report.findings);
  return checked;
}

}  // namespace bydiv
