#include "coordinator/queries/factor_list.h"

#include <span>
#include <utility>

#include "coordinator/jobs/job_factors.h"
#include "coordinator/ledger/checked_factors.h"
#include "coordinator/queries/paging.h"
#include "coordinator/store/store.h"
#include "proto/bydiv/v1/results.pb.h"
#include "proto/convert.h"

namespace bydiv {
namespace {

constexpr int kFactorsPerPage = 10'000;
constexpr int kFactorsReadPerPage = 200'000;

// Selects the divisor and k as text, since a factor may pass 2^256.
const std::string kSelectFactors =
    "SELECT exponent, ltrim(divisor, 'x0'), ltrim(k, 'x0'), bits, found_at, worker, job_id, "
    "job_id IS NULL OR EXISTS (SELECT 1 FROM imported_too AS too "
    "WHERE too.exponent = factor.exponent AND too.divisor = factor.divisor), factor.form "
    "FROM factor CROSS JOIN batch ON batch.id = batch_id ";

struct FactorRow {
  v1::Factor factor;
  Form form;

  [[nodiscard]] std::optional<std::string> fault() const {
    return why_false(form, factor.exponent(), factor.factor());
  }
  // With the name of the number that it divides. Requires a row without a fault.
  [[nodiscard]] v1::Factor named() const {
    v1::Factor result = factor;
    result.set_number(
        form == Form::kFermat
            ? form.number_of(parse_number(factor.factor(), "factor"), factor.exponent())
            : form.name(factor.exponent()));
    return result;
  }
};

FactorRow read_factor(Query& row) {
  v1::Factor factor;
  factor.set_exponent(row.get<u64>());
  factor.set_factor(row.get<std::string>());
  factor.set_k(row.get<std::string>());
  factor.set_bits(row.get<int>());
  factor.set_found_at(row.get<double>());
  factor.set_worker(row.get<std::string>());
  if (const auto job = row.get<std::optional<u64>>()) factor.set_job(*job);
  factor.set_imported(row.get<bool>());
  const auto form = row.get<Form>();
  factor.set_form(to_proto(form.family()));
  return {std::move(factor), form};
}

bool is_among(const v1::Factor& factor, std::span<const Hit> hits) {
  return factor.bits() <= kMaxDivisorBits &&
         std::ranges::binary_search(
             hits, Hit{factor.exponent(), parse_number(factor.factor(), "factor")});
}

class FactorListing {
 public:
  FactorListing(Connection& db, const v1::ListFactorsRequest& request,
                v1::ListFactorsResponse& page)
      : db_(db), request_(request), page_(page), form_(from_proto(request.form())) {
    if (form_ == Form::kMersenne) form_ = Form::kComposite;  // to list composite exponents too
  }

  // Adds the factors of the exponents, or only those that are also in `among`, which ascends. False
  // if the page is full. It ends only between exponents, so its token is an exponent.
  bool add(Interval<u64> exponents, std::span<const Hit> among = {}) {
    u64 previous = 0;
    Query rows = db_.query(kSelectFactors +
                               "WHERE exponent BETWEEN ? AND ? AND factor.form BETWEEN ? AND ? "
                               "ORDER BY exponent, divisor",
                           exponents, stored_forms(form_));
    while (rows.next()) {
      const FactorRow row = read_factor(rows);
      const v1::Factor& factor = row.factor;
      if (factor.exponent() != previous && end_before(factor.exponent())) return false;
      previous = factor.exponent();
      ++read_;
      if (!passes(factor)) continue;
      if (const auto fault = row.fault()) {
        if (!request_.list_errors()) throw Refused(*fault);
        page_.add_errors(*fault);
      } else if (among.empty() || is_among(factor, among)) {
        *page_.add_factors() = row.named();
      }
    }
    return true;
  }

  void add_answer_of(const Job& job, const Exponents& wanted, Interval<u64> rest) {
    if (job.spec.block.form.family() != form_.family()) return;
    auto [answer, next] = job_factors(db_, job, {rest.first, 0}, kFactorsPerPage);
    const bool listed = wanted.selection == Exponents::Selection::kOnlyListed;
    // An exponent whose factors may go on is left to the next page. None has a page of them.
    const bool goes_on = next && next->exponent <= rest.last;
    if (goes_on) rest.last = next->exponent - 1;
    u64 previous = 0;
    for (const auto& [exponent, divisor] : answer) {
      if (exponent == std::exchange(previous, exponent) || exponent > rest.last) continue;
      if (listed && !std::ranges::binary_search(wanted.listed, exponent)) continue;
      if (!add({exponent, exponent}, answer)) return;
    }
    if (goes_on) page_.set_next_page_token(to_decimal(next->exponent));
  }

 private:
  bool end_before(u64 exponent) {
    if (page_.factors_size() + page_.errors_size() < kFactorsPerPage && read_ < kFactorsReadPerPage)
      return false;
    page_.set_next_page_token(to_decimal(exponent));
    return true;
  }

  [[nodiscard]] bool passes(const v1::Factor& factor) const {
    return factor.bits() > request_.bits_low() && !(request_.only_new() && factor.imported()) &&
           (!request_.has_bits_high() || factor.bits() <= request_.bits_high()) &&
           (!request_.has_worker() || factor.worker() == request_.worker()) &&
           (!request_.has_since() || factor.found_at() >= request_.since()) &&
           (!request_.has_until() || factor.found_at() < request_.until());
  }

  Connection& db_;
  const v1::ListFactorsRequest& request_;
  v1::ListFactorsResponse& page_;
  Form form_;
  int read_ = 0;
};

// Lists the latest factors of these forms, and returns how many there are in all.
u64 summarize_forms(Connection& db, Interval<Form> forms,
                    google::protobuf::RepeatedPtrField<v1::Factor>& recent) {
  constexpr int kRecentFactors = 10;
  // No index leads from a batch to its factors, so each is looked for among this many.
  constexpr int kRowsSearchedPerBatch = 20'000;
  Query batches = db.query(
      "SELECT id, factor_count, exponent_first, exponent_last FROM batch "
      "WHERE form BETWEEN ? AND ? ORDER BY id DESC LIMIT ?",
      forms, kRecentFactors);
  while (batches.next() && recent.size() < kRecentFactors) {
    const auto batch = batches.get<i64>();
    const int wanted = std::min(batches.get<int>(), kRecentFactors - recent.size());
    const auto exponents = batches.get<Interval<u64>>();
    Query rows = db.query(
        "WITH factor AS (SELECT * FROM main.factor WHERE exponent BETWEEN ? AND ? "
        "ORDER BY exponent DESC, divisor DESC LIMIT ?) " +
            kSelectFactors + "WHERE batch_id = ? LIMIT ?",
        exponents, kRowsSearchedPerBatch, batch, wanted);
    while (rows.next()) {
      const FactorRow row = read_factor(rows);
      if (!row.fault()) *recent.Add() = row.named();  // the page must stay up
    }
  }
  return db.find<u64>("SELECT sum(factor_count) FROM batch WHERE form BETWEEN ? AND ?", forms)
      .value_or(0);
}

}  // namespace

void list_factors(Connection& db, const v1::ListFactorsRequest& request,
                  v1::ListFactorsResponse& page) {
  const Exponents wanted =
      request.has_exponents() ? from_proto(request.exponents()) : Exponents{{2, kMaxU64}};
  const Interval<u64> rest = span_of_page(wanted, request.page_token());
  FactorListing filling(db, request, page);
  if (request.has_job()) {
    return filling.add_answer_of(load_job(db, static_cast<i64>(request.job())), wanted, rest);
  }
  if (wanted.selection == Exponents::Selection::kAll) {
    filling.add(rest);
    return;
  }
  auto exponent = std::ranges::lower_bound(wanted.listed, rest.first);
  while (exponent != wanted.listed.end() && filling.add({*exponent, *exponent})) ++exponent;
}

void summarize_factors(Connection& db, v1::GetOverviewResponse& overview) {
  overview.set_factor_count(
      summarize_forms(db, {Form::kMersenne, Form::kMersenne}, *overview.mutable_recent_factors()));
  overview.set_other_factor_count(summarize_forms(db, {Form::kWagstaff, Form::kFermat},
                                                  *overview.mutable_recent_other_factors()));
}

}  // namespace bydiv
