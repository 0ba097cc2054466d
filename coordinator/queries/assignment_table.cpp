#include "coordinator/queries/assignment_table.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "coordinator/jobs/job_factors.h"
#include "coordinator/store/store.h"

namespace bydiv {

StoredAssignment load_assignment(Connection& db, i64 number) {
  Query row = db.query(
      "SELECT form, exponent, bit_lo, bit_hi, k_first, k_last, aid, job_id, earlier_job_id, "
      "known_factors FROM assignment WHERE id = ?",
      number);
  if (!row.next()) throw NotFound("there is no assignment " + std::to_string(number));
  StoredAssignment line;
  line.number = number;
  Assignment& work = line.work;
  Interval<u256> k;
  row.read(work.form, work.exponent, work.bit_lo, work.bit_hi, k, work.id, line.job,
           line.earlier_job);
  if (k.last > 0) work.k = k;
  work.known_factors = absl::StrSplit(row.get<std::string>(), ',', absl::SkipEmpty());
  return line;
}

std::optional<StoredAssignment> find_assignment(Connection& db, const Assignment& work) {
  const auto number = db.find<i64>(
      "SELECT id FROM assignment WHERE (exponent, bit_lo, bit_hi, aid, known_factors, form, "
      "k_first, k_last) = (?, ?, ?, ?, ?, ?, ?, ?)",
      work.exponent, work.bit_lo, work.bit_hi, work.id, absl::StrJoin(work.known_factors, ","),
      work.form, work.k.value_or(Interval<u256>{}));
  return number ? std::optional(load_assignment(db, *number)) : std::nullopt;
}

i64 record_assignment(Connection& db, const Assignment& work, i64 job) {
  const std::optional<StoredAssignment> known = find_assignment(db, work);
  if (!known) {
    return db
        .find<i64>(
            "INSERT INTO assignment VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL) RETURNING id",
            work.form, work.exponent, work.bit_lo, work.bit_hi, work.k.value_or(Interval<u256>{}),
            work.id, absl::StrJoin(work.known_factors, ","), job)
        .value();
  }
  if (known->job != job) {
    const std::optional<Job> best = job_of_best_result(db, *known);
    db.run("UPDATE assignment SET job_id = ?, earlier_job_id = ? WHERE id = ?", job,
           best ? std::optional(best->id) : known->earlier_job, known->number);
  }
  return known->number;
}

LineAnswer answer_for(Connection& db, const Job& job, const Assignment& work) {
  LineAnswer answer{{}, job.state == JobState::kDone, work.bit_hi};
  for (const Hit& hit : job_factors_of(db, job, work.block().exponents.span.first)) {
    answer.factors.push_back(hit.divisor);
  }
  if (answer.factors.empty()) return answer;
  if (job.spec.after_factor == AfterFactor::kStop) answer.range_complete = false;
  if (job.spec.after_factor == AfterFactor::kFinishLevel) {
    answer.bit_hi = bit_length(answer.factors.front());
  }
  return answer;
}

std::optional<Job> job_of_best_result(Connection& db, const StoredAssignment& line) {
  const auto if_done = [&](std::optional<i64> id) {
    std::optional<Job> job = id ? std::optional(load_job(db, *id)) : std::nullopt;
    return job && job->state == JobState::kDone ? job : std::nullopt;
  };
  const std::optional<Job> earlier = if_done(line.earlier_job);
  const std::optional<Job> later = if_done(line.job);
  if (!earlier || !later) return earlier ? earlier : later;
  const auto depth = [&](const Job& job) {
    const LineAnswer answer = answer_for(db, job, line.work);
    return answer.range_complete ? answer.bit_hi : -1;
  };
  return depth(*later) > depth(*earlier) ? later : earlier;
}

std::vector<AssignedLine> assigned_lines(Connection& db, Form form, Interval<u64> exponents) {
  std::vector<AssignedLine> lines;
  for (const i64 number :
       db.column<i64>("SELECT id FROM assignment WHERE exponent BETWEEN ? AND ? AND form = ?",
                      exponents, form)) {
    StoredAssignment line = load_assignment(db, number);
    const Job job = job_of_best_result(db, line).value_or(load_job(db, line.job));
    if (job.state == JobState::kCancelled) continue;
    LineAnswer answer = answer_for(db, job, line.work);
    line.work.bit_hi = answer.bit_hi;
    lines.push_back({std::move(line.work), std::move(answer.factors)});
  }
  return lines;
}

}  // namespace bydiv
