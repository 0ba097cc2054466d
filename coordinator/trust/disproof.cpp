#include "coordinator/trust/disproof.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/verifier.h"
#include "coordinator/ledger/checked_factors.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/store/history.h"
#include "coordinator/trust/quarantine.h"
#include "coordinator/trust/review.h"
#include "coordinator/trust/withdrawal.h"

namespace bydiv {
namespace {

// Factors are held against the ledger this many at a time, unless it has far more rows among them.
constexpr size_t kFactorsAtOnce = 1024;
constexpr i64 kRowsWorthALookup = 8;

// One batch of factors raises this many alarms for rows of the ledger, and then one for the rest.
constexpr i64 kRowAlarmsAtOnce = 100;

bool is_band(const Lease& lease) {
  return lease.cut == Cut::kRange && !is_single(lease.task.block);
}

std::string factor_in_words(const Hit& hit, Form form) {
  return fmt::format("factor {} of {}", hit.divisor, form.number_of(hit.divisor, hit.exponent));
}

// A damaged row of the table must not convict a device.
bool is_true(const Hit& hit, Form form) { return check_factor(hit, form) == Verdict::kValid; }

// Whether the block holds more true factors than were reported for it.
bool has_unreported_factor(Connection& db, const Block& block, i64 reported) {
  const std::vector<Hit> known = factors_in(db, block);
  return std::ssize(known) > reported && std::ranges::count_if(known, [&](const Hit& hit) {
                                           return is_true(hit, block.form);
                                         }) > reported;
}

// Withdraws a unit that lacks a factor, and quarantines its device.
void convict(Transaction& tx, const Unit& unit, const std::string& factor) {
  raise_alarm(tx,
              {"contradiction", describe(unit.task.block),
               fmt::format("{} searched it without finding {}, so it is withdrawn",
                           describe_device(tx.db, unit.device), factor)},
              {unit.device, unit.job});
  // An old unit may have been merged from those of several devices, and then has none.
  if (unit.device == 0) return Withdrawal(tx).withdraw_unit(unit.id);
  quarantine(tx, unit.device, "it missed " + factor, unit.id);
}

// Adds those of the ascending hits that lie in a row of the form's ledger.
void add_hits_in_ledger(Connection& db, Form form, std::span<const Hit> hits,
                        std::set<Hit>& found) {
  const auto [least, greatest] = std::ranges::minmax(hits, {}, &Hit::divisor);
  const Block hull{{{hits.front().exponent, hits.back().exponent}},
                   {Range::Axis::kDivisor, {least.divisor, greatest.divisor}},
                   form};
  if (!is_single(hull) && !few_rows_near(db, hull, kRowsWorthALookup * std::ssize(hits))) {
    for (const Hit& hit : hits) add_hits_in_ledger(db, form, {&hit, 1}, found);
    return;
  }
  for (const Coverage& row : coverage_near(db, hull)) {
    const Interval<u64> span = row.block.exponents.span;
    for (auto hit = std::ranges::lower_bound(hits, span.first, {}, &Hit::exponent);
         hit != hits.end() && hit->exponent <= span.last; ++hit) {
      if (holds(row.block, *hit)) found.insert(*hit);
    }
  }
}

// Whether any of these exponents has a lattice unit or lease. A factor can disprove those too,
// although the ledger shows nothing until the pass ends.
bool has_lattice_records(Connection& db, Interval<u64> exponents) {
  static_assert(static_cast<int>(Method::kLattice) == 2,
                "the index unit_of_lattice has this value");
  return db.exists(
      "SELECT 1 FROM unit WHERE method = 2 AND exponent_first BETWEEN ?1 AND ?2 UNION ALL "
      "SELECT 1 FROM lease WHERE method = 2 AND exponent_first BETWEEN ?1 AND ?2",
      exponents);
}

// Those of the ascending factors that are not stored yet, and may lie in work on record for this
// form. Each of them may disprove that work.
std::vector<Hit> suspicious_hits(Connection& db, Form form, std::span<const Hit> hits) {
  std::set<Hit> found;
  for (size_t start = 0; start < hits.size(); start += kFactorsAtOnce) {
    const auto some = hits.subspan(start, std::min(kFactorsAtOnce, hits.size() - start));
    add_hits_in_ledger(db, form, some, found);
    if (!has_lattice_records(db, {some.front().exponent, some.back().exponent})) continue;
    for (const Hit& hit : some) {
      if (has_lattice_records(db, {hit.exponent, hit.exponent})) found.insert(hit);
    }
  }
  std::vector<Hit> fresh;
  std::ranges::copy_if(found, std::back_inserter(fresh), [&](const Hit& hit) {
    return !db.exists("SELECT 1 FROM factor WHERE exponent = ? AND divisor = ?", hit.exponent,
                      hit.divisor) &&
           form.takes_exponent(hit.exponent);
  });
  return fresh;
}

// The ledger's rows for the hit's exponent, cut down to that exponent.
std::vector<Coverage> coverage_of_exponent(Connection& db, Form form, const Hit& hit) {
  const Exponents exponent = Exponents::one(hit.exponent);
  std::vector<Coverage> rows = coverage_near(db, {exponent, Range::bits(0, kMaxDivisorBits), form});
  std::erase_if(rows, [&](const Coverage& row) { return !has_exponent(row.block, hit.exponent); });
  for (Coverage& row : rows) row.block = with_exponents(row.block, exponent);
  return rows;
}

// The candidates that a block of one exponent holds: its k or, in a form without k, its divisors.
std::optional<Interval<u256>> candidates_of(const Block& block) {
  if (!block.form.has_k()) return block.range.span;
  return k_interval(block.range, block.exponents.span.first, block.form);
}

// Those rows from `source` that are joined to the hit without a gap, through rows of any source.
// There are none unless one of them holds the hit.
std::vector<Block> rows_joined_to(const Hit& hit, std::vector<Coverage> rows, Source source) {
  const auto start = std::ranges::find_if(
      rows, [&](const Coverage& row) { return row.source == source && holds(row.block, hit); });
  if (start == rows.end()) return {};
  Interval<u256> run = candidates_of(start->block).value();
  std::vector<Block> joined;
  const auto join = [&](const Coverage& row) {
    const auto span = candidates_of(row.block);
    const auto gap_between = [](const u256& last, const u256& first) {
      return last < first && first - last > 1;
    };
    if (!span || gap_between(run.last, span->first) || gap_between(span->last, run.first))
      return false;
    run = {std::min(run.first, span->first), std::max(run.last, span->last)};
    if (row.source == source) joined.push_back(row.block);
    return true;
  };
  for (bool grew = true; grew;) grew = std::erase_if(rows, join) > 0;
  return joined;
}

// Withdraws the records that the new factors of one transaction disprove, once those are stored.
class Disproof {
 public:
  explicit Disproof(Transaction& tx) : tx_(tx), withdrawal_(tx) {}

  void judge(Form form, const Hit& hit) {
    const auto rows = [&] { return coverage_of_exponent(tx_.db, form, hit); };
    // Imports go first, because searched rows may be all that joins their parts.
    withdraw_rows(hit, rows_joined_to(hit, rows(), Source::kImported), Source::kImported);
    if (rows_joined_to(hit, rows(), Source::kSearched).empty() &&
        !has_lattice_records(tx_.db, {hit.exponent, hit.exponent})) {
      return;
    }
    if (judge_units(form, hit)) return;
    withdraw_rows(hit, rows_joined_to(hit, rows(), Source::kSearched), Source::kSearched);
  }

  void finish() {
    if (row_count_ <= kRowAlarmsAtOnce) return;
    raise_alarm(tx_,
                {"contradiction",
                 fmt::format("{} more ranges, up to {}", row_count_ - kRowAlarmsAtOnce, last_row_),
                 "each was recorded without a factor that it holds, and is withdrawn"});
  }

 private:
  void withdraw_rows(const Hit& hit, const std::vector<Block>& rows, Source source) {
    for (const Block& row : rows) {
      withdrawal_.withdraw(row, source);
      last_row_ = describe(row);
      if (++row_count_ > kRowAlarmsAtOnce) continue;
      raise_alarm(tx_, {"contradiction", last_row_,
                        fmt::format("this {} range was recorded without the {}, and is withdrawn",
                                    source == Source::kImported ? "imported" : "searched",
                                    factor_in_words(hit, row.form))});
    }
  }

  // Convicts each unit that holds the factor and did not report it. Returns whether any unit holds
  // it.
  bool judge_units(Form form, const Hit& hit) {
    constexpr char kNearHit[] = " WHERE form = ?1 AND exponent_first <= ?2 AND exponent_last >= ?2";
    // What an open lease has searched becomes a unit, to be judged with the others.
    std::vector<Lease> leases = find_leases(
        tx_.db, std::string("SELECT id FROM lease") + kNearHit + " AND audit_id IS NULL", form,
        hit.exponent);
    std::erase_if(leases, [&](const Lease& lease) {
      const auto searched = lease.searched_block();
      return !searched || !in_block(*searched, hit);
    });
    review_closed(tx_, close_all(tx_, leases));

    bool held = false;
    for (const i64 id :
         tx_.db.column<i64>(std::string("SELECT id FROM unit") + kNearHit, form, hit.exponent)) {
      if (!tx_.db.exists("SELECT 1 FROM unit WHERE id = ?", id)) continue;  // withdrawn just now
      const Unit unit = load_unit(tx_.db, id);
      if (!in_block(unit.task.block, hit)) continue;
      held = true;
      // Otherwise the unit did report it, and the row of the factor was lost later.
      if (has_unreported_factor(tx_.db, unit.task.block, unit.factor_count)) {
        convict(tx_, unit, "the " + factor_in_words(hit, form));
      }
    }
    return held;
  }

  Transaction& tx_;
  Withdrawal withdrawal_;
  i64 row_count_ = 0;
  std::string last_row_;
};

}  // namespace

i64 enter_factors(Transaction& tx, std::span<const Hit> factors, const Provenance& provenance) {
  if (!std::ranges::is_sorted(factors)) {
    std::vector<Hit> sorted(factors.begin(), factors.end());
    std::ranges::sort(sorted);
    return enter_factors(tx, sorted, provenance);
  }
  std::vector<std::pair<Form, Hit>> suspicious;
  const Form family = provenance.form.family();
  for (const Form form : {family, Form(Form::kComposite)}) {
    if (form.family() != family) continue;
    for (const Hit& hit : suspicious_hits(tx.db, form, factors)) suspicious.emplace_back(form, hit);
  }
  const i64 added = insert_factors(tx.db, factors, provenance);
  if (added > 0) tx.jobs_have_news = true;

  Disproof disproof(tx);
  for (const auto& [form, hit] : suspicious) disproof.judge(form, hit);
  disproof.finish();
  return added;
}

std::optional<std::string> missed_factor(Connection& db, const Lease& lease, const Tally& tally) {
  if (!tally.block || is_band(lease)) return std::nullopt;
  const Form form = tally.block->form;
  for (const Hit& known : factors_in(db, *tally.block)) {
    if (!std::ranges::binary_search(tally.findings.factors, known) && is_true(known, form)) {
      return "it missed the known " + factor_in_words(known, form);
    }
  }
  return std::nullopt;
}

void check_closed_band(Transaction& tx, const Lease& lease, i64 unit_id) {
  if (!is_band(lease) || !tx.db.exists("SELECT 1 FROM unit WHERE id = ?", unit_id)) return;
  const Unit unit = load_unit(tx.db, unit_id);
  if (has_unreported_factor(tx.db, unit.task.block, unit.factor_count))
    convict(tx, unit, "a known factor");
}

std::optional<Hit> accept_imported_factors(Connection& db, const Block& range,
                                           std::span<const u256> divisors) {
  const std::vector<Hit> known = checked_factors_in(db, range);
  for (const Hit& hit : known) {
    if (std::ranges::count(divisors, hit.divisor) == 0) return hit;
  }
  for (const Hit& hit : known) {
    db.run("INSERT OR IGNORE INTO imported_range_factor VALUES (?, ?)", hit.exponent, hit.divisor);
  }
  return std::nullopt;
}

std::optional<Hit> factor_unknown_to_imports(Connection& db, const Block& row) {
  const i64 first_batch = db.find<i64>("SELECT id FROM first_checked_batch").value();
  for (const Hit& hit : factors_in(db, row, {.batches = {first_batch, INT64_MAX}})) {
    if (!db.exists("SELECT 1 FROM imported_range_factor WHERE exponent = ? AND divisor = ?",
                   hit.exponent, hit.divisor)) {
      return hit;
    }
  }
  return std::nullopt;
}

}  // namespace bydiv
