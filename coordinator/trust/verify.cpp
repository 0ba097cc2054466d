#include "coordinator/trust/verify.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "common/cost.h"
#include "common/math/primality.h"
#include "common/wide_factor.h"
#include "common/witness_counts.h"
#include "coordinator/jobs/passes.h"
#include "coordinator/jobs/remaining_work.h"
#include "coordinator/leasing/leases.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/ledger/ledger.h"
#include "coordinator/ledger/windows.h"
#include "coordinator/store/store.h"
#include "coordinator/store/stored_number.h"
#include "coordinator/trust/disproof.h"

namespace bydiv {
namespace {

// What is wrong with one row.
class Flaw : public std::runtime_error {
 public:
  template <class... Values>
  explicit Flaw(fmt::format_string<Values...> format, Values&&... values)
      : std::runtime_error(fmt::format(format, std::forward<Values>(values)...)) {}
};

void check_shape(const Block& block) {
  const auto& [span, selection, listed] = block.exponents;
  const bool sound = span.first >= 2 && span.first <= span.last &&
                     block.range.span.first <= block.range.span.last &&
                     static_cast<unsigned>(block.range.axis) <= 1 &&
                     static_cast<unsigned>(selection) <= 2 &&
                     listed.empty() == (selection == Exponents::Selection::kAll) &&
                     has_exponent(block, span.first) && has_exponent(block, span.last);
  if (!sound) throw Flaw("its exponents or its range are malformed");
}

// The job's pieces and leases among the block's exponents.
void add_pending_work(Connection& db, const Job& job, const Block& block,
                      std::vector<Coverage>& rows) {
  if (job.state == JobState::kDone) return;
  for (Query pieces = db.query("SELECT {block} FROM piece WHERE job_id = ? AND exponent_last >= ? "
                               "AND exponent_first <= ?",
                               job.id, block.exponents.span);
       pieces.next();) {
    rows.push_back({.block = pieces.get<Block>()});
  }
  for (const Lease& lease : find_leases(
           db, "SELECT id FROM lease WHERE job_id = ? AND audit_id IS NULL AND pass_id IS NULL",
           job.id)) {
    if (auto rest = lease.wanted_block()) rows.push_back({.block = std::move(*rest)});
  }
}

// Throws a Flaw if the job needs a part of the window that is neither in the ledger nor queued nor
// leased. Gaps and the job's rules are exact only for one exponent, so a doubtful block is halved
// until it has just one.
void check_settled(Connection& db, Connection& ledger, const Job& job, const Block& window) {
  constexpr WindowSize kFactorWindow{INT64_MAX, 1 << 18};
  std::vector<Coverage> rows = settled_rows(ledger, job, window);
  add_pending_work(db, job, window, rows);
  for (const Block& gap : subtract_coverage(window, rows)) {
    if (!could_hold_factor(gap)) continue;
    for_each_window(db, gap, kFactorWindow, [&](const Block& part) {
      const auto wanted = without_factored(db, job, part);
      if (!wanted) return;
      if (!is_single(*wanted)) {
        for (const Block& half : halves_of(*wanted)) check_settled(db, ledger, job, half);
      } else if (*wanted != window) {
        check_settled(db, ledger, job, *wanted);
      } else {
        throw Flaw("{} is neither in the ledger nor waiting to be searched", describe(window));
      }
    });
  }
}

bool has_overlap(const Profile& profile) {
  return std::ranges::adjacent_find(profile, [](const CoveredRange& low, const CoveredRange& high) {
           return low.range.axis == high.range.axis && low.range.span.last >= high.range.span.first;
         }) != profile.end();
}

// A random part of the task that costs about `budget`.
Task random_slice(Task task, Cut cut, double budget, Random& random) {
  for (const Cut side : {cut, cut == Cut::kRange ? Cut::kExponents : Cut::kRange}) {
    const Interval<u256> whole = extent(task.block, side);
    if (prefix_last(task, side, {budget}) == whole.last) break;
    const auto offset = u256::from_double(random.fraction() * whole.size());
    const u256 first = whole.first + std::min(offset, whole.last - whole.first);
    task.block = tidy_piece(task.block, side, {first, whole.last}).value_or(task.block);
    task.block =
        split_after(task.block, side, prefix_last(task, side, {budget})).head.value_or(task.block);
  }
  return task;
}

class Verification {
 public:
  Verification(Connection& db, VerifyReport& report) : db_(db), report_(report) {}

  // `evidence` is an empty database, in which the ledger is built anew from the units.
  void check_everything(Connection& evidence) {
    attempt("the file", [&] { check_file(); });
    attempt("the views", [&] { check_views(evidence); });
    attempt("the factors", [&] { check_factors(); });
    for_each_id("unit", [&](i64 id) {
      ++report_.units;
      const Unit unit = load_unit(db_, id);
      if (unit.seal != seal_of(unit)) throw Flaw("it has been changed since it was stored");
      check_unit(unit, evidence);
    });
    for_each_id("lease", [&](i64 id) {
      const auto lease = find_lease(db_, id);
      if (const auto unit = lease ? lease->as_unit() : std::nullopt) check_unit(*unit, evidence);
    });
    for_each_id("pass", [&](i64 id) { check_pass(load_pass(db_, id), evidence); });
    for_each_id("ledger", [&](i64 id) { check_ledger_row(id, evidence); });
    if (well_formed_rows_ == report_.searched_ranges + report_.imported_ranges) {
      attempt("the ledger", [&] { check_rows_are_disjoint(); });
    }
    for_each_id("job", [&](i64 id) { check_job(load_job(db_, id), evidence); });
  }

  void draw_samples(const VerifyOptions& options) {
    Random random(std::nullopt);
    std::vector<i64> ids;
    attempt("the units", [&] { ids = db_.column<i64>("SELECT id FROM unit"); });
    for (size_t i = 0; i < options.samples && !ids.empty(); ++i) {
      const i64 id = ids[random.token() % ids.size()];
      attempt(fmt::format("unit {}", id), [&] {
        const Unit unit = load_unit(db_, id);
        if (unit.seal != seal_of(unit)) return;  // it is on the list already
        const Task slice = random_slice({unit.task.block, unit.task.method, unit.kept_bits},
                                        unit.cut, options.sample_cost, random);
        report_.samples.push_back(
            {slice, findings_in(slice.block, {factors_in(db_, slice.block), unit.kept}),
             fmt::format("{}, searched by {}", describe(slice.block),
                         describe_device(db_, unit.device))});
      });
    }
  }

 private:
  // Damage may also show as an error of SQLite or of a decoder.
  template <class Check>
  void attempt(const std::string& subject, const Check& check) {
    constexpr size_t kProblemsListed = 100;
    try {
      check();
    } catch (const std::exception& error) {
      if (++report_.problem_count > kProblemsListed) return;
      report_.problems.push_back(fmt::format("{}: {}", subject, error.what()));
    }
  }

  void for_each_id(const std::string& table, const std::function<void(i64)>& check) {
    attempt("table " + table, [&] {
      for (Query ids = db_.query("SELECT id FROM " + table); ids.next();) {
        const auto id = ids.get<i64>();
        attempt(fmt::format("{} {}", table == "ledger" ? "ledger row" : table, id),
                [&] { check(id); });
      }
    });
  }

  void check_file() {
    const std::string verdict = db_.find<std::string>("PRAGMA integrity_check(1)").value_or("");
    if (verdict != "ok") throw Flaw("{}", verdict);
  }

  // Users read the views, and everything else here checks only the tables behind them.
  void check_views(Connection& fresh) {
    for (Query views = fresh.query("SELECT name, sql FROM sqlite_schema WHERE type = 'view'");
         views.next();) {
      const auto name = views.get<std::string>();
      if (!db_.exists("SELECT 1 FROM sqlite_schema WHERE name = ? AND sql = ?", name,
                      views.get<std::string>())) {
        throw Flaw("'{}' is missing or has been changed", name);
      }
    }
  }

  void check_factors() {
    std::map<i64, i64> in_batch;
    Query rows = db_.query("SELECT exponent, divisor, batch_id, form, k, bits FROM factor");
    while (rows.next()) {
      ++report_.factors;
      const auto exponent = rows.get<u64>();
      auto digits = rows.get<std::string>();
      digits.erase(0, digits.find_first_not_of("x0"));
      ++in_batch[rows.get<i64>()];
      const int kind = rows.get<int>();
      if (kind < 0 || kind >= Form::kKinds) throw Flaw("factor {} has no known form", digits);
      const Form form = static_cast<Form::Kind>(kind);
      attempt(fmt::format("factor {} of {}", digits, form.name(exponent)),
              [&] { check_factor_row(form, exponent, digits, rows); });
    }
    for_each_id("batch", [&](i64 id) {
      const i64 stored =
          db_.find<i64>("SELECT factor_count FROM batch WHERE id = ?", id).value_or(0);
      const i64 present = in_batch[id];
      in_batch.erase(id);
      if (present != stored) throw Flaw("it stored {} factors, but {} are there", stored, present);
    });
    if (!in_batch.empty()) throw Flaw("their batch {} is missing", in_batch.begin()->first);
  }

  void check_factor_row(Form form, u64 exponent, const std::string& digits, Query& rest) {
    mpz_class divisor;
    if (exponent < 2 || divisor.set_str(digits, 10) != 0 || divisor < 0) {
      throw Flaw("it is malformed");
    }
    const bool mersenne = form.family() == Form::kMersenne;
    // Imports hold factors of any size.
    const bool importable = mersenne || form == Form::kWagstaff;
    if (!importable && !fits_u256(divisor)) throw Flaw("it is past the limit of its form");
    const Verdict verdict = mersenne || !fits_u256(divisor)
                                ? check_big_factor(exponent, divisor, form.family())
                                : check_factor({exponent, from_big(divisor)}, form);
    if (verdict != Verdict::kValid) throw Flaw("it {}", describe(verdict, form));
    const mpz_class step = to_big(form.step(exponent));
    const std::string k = divisor % step == 1 ? stored_number(divisor / step) : "";
    if (rest.get<std::string>() != k || rest.get<u64>() != mpz_sizeinbase(divisor.get_mpz_t(), 2) ||
        (mersenne && (form == Form::kComposite) == is_prime(exponent))) {
      throw Flaw("its k, its bits or the kind of its exponent is wrong");
    }
    if (form != Form::kFermat) return;
    const u256 q = from_big(divisor);
    if (db_.find<u256>("SELECT m FROM fermat_index WHERE divisor = ?", q) !=
        form.shown_exponent(q, exponent)) {
      throw Flaw("it is not filed under {}, which it divides", form.number_of(q, exponent));
    }
  }

  void check_unit(const Unit& unit, Connection& evidence) {
    const Block& block = unit.task.block;
    check_shape(block);
    witnesses_of_job_[unit.job] += unit.witness_count;
    if (!unit.pass) {
      add_coverage(evidence, block, Source::kSearched);
    } else if (with_exponents(block, block.exponents) != load_pass(db_, *unit.pass).block) {
      throw Flaw("it is not a part of pass {}", *unit.pass);
    }
    report_.witnesses += unit.kept.size();
    for (const Hit& witness : unit.kept) {
      const Verdict verdict = check_witness(block, witness, unit.kept_bits);
      if (verdict == Verdict::kValid) continue;
      throw Flaw("witness {} of {} {}", witness.divisor, block.form.name(witness.exponent),
                 describe(verdict));
    }
    const double expected = expect_witnesses(block, unit.kept_bits).at_least();
    if (implausibly_few(std::ssize(unit.kept), expected)) {
      throw Flaw("it keeps {} witnesses where {:.0f} are expected, in {}", unit.kept.size(),
                 expected, describe(block));
    }
    if (const i64 known = std::ssize(factors_in(db_, block)); known != unit.factor_count) {
      throw Flaw("{} reported {} factors in {}, but {} are known there",
                 describe_device(db_, unit.device), unit.factor_count, describe(block), known);
    }
  }

  // Only a pass whose units hold every position is evidence for its range.
  void check_pass(const Pass& pass, Connection& evidence) {
    std::vector<Interval<u256>> spans = unit_positions(db_, pass.id);
    for (Query unsearched =
             db_.query("SELECT class_first, class_last FROM pass_gap WHERE pass_id = ?1 "
                       "UNION ALL SELECT class_first, wanted_last FROM lease WHERE pass_id = ?1",
                       pass.id);
         !pass.finished && unsearched.next();) {
      spans.push_back(unsearched.get<Interval<u256>>());
    }
    if (!tile_pass(spans, pass.block.exponents.span.first)) {
      throw Flaw("some classes of {} are missing, or are there twice", describe(pass.block));
    }
    if (pass.finished) add_coverage(evidence, pass.block, Source::kSearched);
  }

  void check_ledger_row(i64 id, Connection& evidence) {
    Query query = db_.query(
        "SELECT scale, listed_count, bits_low, bits_high, imported, {block} FROM ledger WHERE id = "
        "?",
        id);
    query.next();
    RowSummary stored;
    bool imported = false;
    Block block;
    query.read(stored.scale, stored.listed_count, stored.bits_low, stored.bits_high, imported,
               block);
    ++(imported ? report_.imported_ranges : report_.searched_ranges);
    check_shape(block);
    ++well_formed_rows_;
    constexpr double kRounding = 1e-9;  // another machine's logarithm may differ
    const RowSummary due = summary_of(block);
    if (stored.scale != due.scale || stored.listed_count != due.listed_count ||
        std::abs(stored.bits_low - due.bits_low) > kRounding ||
        std::abs(stored.bits_high - due.bits_high) > kRounding) {
      throw Flaw("its summary does not fit {}", describe(block));
    }
    if (imported) {
      const std::optional<Hit> factor = factor_unknown_to_imports(db_, block);
      if (!factor) return;
      throw Flaw("{} was imported without the factor {} of {}", describe(block), factor->divisor,
                 block.form.name(factor->exponent));
    }
    for_each_window(evidence, block, {}, [&](const Block& window) {
      for (const Block& gap : uncovered(evidence, window)) {
        if (could_hold_factor(gap)) throw Flaw("no unit on record searched {}", describe(gap));
      }
    });
  }

  // Requires that every row is well formed.
  void check_rows_are_disjoint() {
    for (const Form form : db_.column<Form>("SELECT DISTINCT form FROM ledger")) {
      const Block all = tidy({{form.exponent_limits()}, {{}, {0, kMaxU256}}, form}).value();
      for_each_window(db_, all, {}, [&](const Block& window) {
        const Census census = take_census(window, coverage_of(db_, window));
        if (std::ranges::none_of(census.profiles, has_overlap)) return;
        for (const Coverage& row : coverage_near(db_, window)) {
          attempt(fmt::format("ledger row {}", row.id), [&] { check_row_is_disjoint(row); });
        }
      });
    }
  }

  void check_row_is_disjoint(const Coverage& row) {
    for (const Coverage& other : coverage_near(db_, row.block)) {
      if (other.id > row.id && other.block.range.axis == row.block.range.axis &&
          overlap(row.block, other.block)) {
        throw Flaw("it overlaps row {}", other.id);
      }
    }
  }

  void check_job(const Job& job, Connection& evidence) {
    if (job.witness_count != witnesses_of_job_[job.id]) {
      throw Flaw("its count of witnesses is not that of its units");
    }
    if (db_.find<i64>("SELECT coalesce(sum(factor_count), 0) FROM batch WHERE job_id = ?",
                      job.id) != job.factor_count) {
      throw Flaw("its count of factors is not that of its batches");
    }
    // A job that ignores the ledger stays done when a quarantine takes its range out of it.
    Connection& ledger = job.spec.uses_ledger() ? db_ : evidence;
    for_each_job_part(db_, job, job.spec.block.exponents.span, [&](const Block& part) {
      for_each_window(ledger, part, {},
                      [&](const Block& window) { check_settled(db_, ledger, job, window); });
    });
  }

  Connection& db_;
  VerifyReport& report_;
  std::map<i64, i64> witnesses_of_job_;
  u64 well_formed_rows_ = 0;
};

}  // namespace

VerifyReport verify_store(Store& store, const VerifyOptions& options) {
  VerifyReport report;
  store.read([&](Connection& db) {
    Verification verification(db, report);
    Store scratch(Store::kInMemory);
    scratch.write([&](Connection& evidence) { verification.check_everything(evidence); });
    if (options.samples > 0) verification.draw_samples(options);
  });
  return report;
}

VerifyReport verify_database(const std::filesystem::path& database, const VerifyOptions& options) {
  Store store(database, Connection::Access::kReadOnly);
  return verify_store(store, options);
}

}  // namespace bydiv
