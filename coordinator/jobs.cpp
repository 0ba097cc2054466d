#include "coordinator/jobs.h"

#include <fmt/format.h>

#include "common/cost.h"
#include "common/primality.h"
#include "coordinator/geometry.h"
#include "coordinator/store/store.h"

namespace bydiv {
namespace {

// About 100 KB packed, and enough for a GPU's unit where each exponent has few k.
constexpr size_t kListPartSize = 65'536;

// For an ascending list. A sieve is quicker than tests where the list is dense.
std::optional<u64> first_composite(std::span<const u64> list) {
  constexpr u64 kMaxSievedGap = 500;
  constexpr size_t kStride = 16'384;
  constexpr u64 kMaxSieved = u64{1} << 48;
  while (!list.empty()) {
    const auto some = list.first(std::min(list.size(), kStride));
    list = list.subspan(some.size());
    const bool dense =
        some.back() < kMaxSieved && some.back() - some.front() < kMaxSievedGap * (some.size() - 1);
    if (dense && std::ranges::includes(primes_in({some.front(), some.back()}), some)) continue;
    const auto found = std::ranges::find_if_not(some, is_prime);
    if (found != some.end()) return *found;
  }
  return std::nullopt;
}

}  // namespace

void ExponentList::append(std::span<const u64> exponents) {
  for (const u64 exponent : exponents) {
    if (exponent < 2) throw InputError(fmt::format("exponent {} is below 2", exponent));
    if (exponent <= span_.last) throw InputError("listed exponents must ascend, without repeats");
    span_ = {size_++ == 0 ? exponent : span_.first, exponent};
    if (last_part_.size() == kListPartSize) {
      full_parts_.push_back(encode_list(last_part_));
      full_parts_.back().bytes.shrink_to_fit();
      last_part_.clear();
    }
    last_part_.push_back(exponent);
  }
  if (const auto exponent = composite_ ? std::nullopt : first_composite(exponents)) {
    throw InputError(
        fmt::format("exponent {} is composite, not prime; --composite searches it", *exponent));
  }
}

void ExponentList::for_each_part(const std::function<void(std::vector<u64>)>& visit) const {
  for (const Blob& part : full_parts_) visit(decode_list(part.bytes));
  if (!last_part_.empty()) visit(last_part_);
}

Method JobSpec::method_for(const Block& part) const {
  return method ? *method : cheaper_method(part);
}

Amount amount_of(const Block& block, Method method) {
  return {cost(block, method), k_count(block), ghz_days(block)};
}

Job load_job(Connection& db, i64 id) {
  Query query = db.query(
      "SELECT state, priority, description, method, usual_method, stop_at_first, "
      "skip_through_batch, witness_bits, exponent_count, cost, k, ghz_days, factor_count, "
      "witness_count, submitted_at, finished_at, assigned, {block} FROM job WHERE id = ?",
      id);
  if (!query.next()) throw NotFound(fmt::format("there is no job {}", id));
  Job job;
  job.id = id;
  std::optional<i64> skip_through;
  query.read(job.state, job.priority, job.description, job.spec.method, job.usual_method,
             job.spec.stop_at_first, skip_through, job.spec.witness_bits, job.exponent_count,
             job.total.cost, job.total.k, job.total.ghz_days, job.factor_count, job.witness_count,
             job.submitted_at, job.finished_at, job.spec.assigned, job.spec.block);
  job.spec.skip_factored = skip_through.has_value();
  job.skip_through_batch = skip_through.value_or(0);
  return job;
}

i64 insert_job(Connection& db, const Job& job, const std::string& fingerprint,
               const ExponentList& list) {
  const JobSpec& spec = job.spec;
  db.run(
      "INSERT INTO job (fingerprint, state, priority, description, method, usual_method, "
      "stop_at_first, skip_through_batch, witness_bits, exponent_count, cost, k, ghz_days, "
      "submitted_at, assigned, {block}) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, {block?})",
      fingerprint, job.state, job.priority, job.description, spec.method, job.usual_method,
      spec.stop_at_first, spec.skip_factored ? std::optional(job.skip_through_batch) : std::nullopt,
      spec.witness_bits, job.exponent_count, job.total.cost, job.total.k, job.total.ghz_days,
      job.submitted_at, spec.assigned, spec.block);
  const i64 id = db.last_inserted_id();
  if (spec.has_list()) {
    list.for_each_part([&](const std::vector<u64>& part) {
      db.run("INSERT INTO job_list VALUES (?, ?, ?)", id, part.back(), part);
    });
  }
  return id;
}

std::optional<Block> job_part_from(Connection& db, const Job& job, u64 from) {
  Block part = job.spec.block;
  if (job.spec.has_list()) {
    auto listed = db.find<std::vector<u64>>(
        "SELECT listed FROM job_list WHERE job_id = ? AND exponent_last >= ? "
        "ORDER BY exponent_last LIMIT 1",
        job.id, from);
    if (!listed) return std::nullopt;
    part.exponents.listed = std::move(*listed);
  }
  auto tidied = tidy(std::move(part));
  return tidied && tidied->exponents.span.last >= from ? tidied : std::nullopt;
}

void for_each_job_part(Connection& db, const Job& job, Interval<u64> span,
                       const std::function<void(const Block&)>& visit) {
  for (;;) {
    const auto part = job_part_from(db, job, span.first);
    if (!part || part->exponents.span.first > span.last) return;
    visit(*part);
    if (part->exponents.span.last >= span.last) return;
    span.first = part->exponents.span.last + 1;
  }
}

void update_job_state(Transaction& tx, i64 id) {
  const auto state = tx.db.find<JobState>(
      "SELECT CASE WHEN EXISTS (SELECT 1 FROM piece WHERE job_id = ?1 AND state < 2) "
      "OR EXISTS (SELECT 1 FROM lease WHERE job_id = ?1) "
      "OR EXISTS (SELECT 1 FROM audit WHERE job_id = ?1) THEN ?2 "
      "WHEN EXISTS (SELECT 1 FROM piece WHERE job_id = ?1) THEN ?3 ELSE ?4 END",
      id, JobState::kActive, JobState::kStalled, JobState::kDone);
  if (tx.db.run(
          "UPDATE job SET state = ?1, finished_at = ?2 WHERE id = ?3 AND state NOT IN (?1, ?4)",
          state, state == JobState::kDone ? std::optional(tx.now) : std::nullopt, id,
          JobState::kCancelled) > 0) {
    tx.work_changed = tx.jobs_have_news = true;
  }
}

}  // namespace bydiv
