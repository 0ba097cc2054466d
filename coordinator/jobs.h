// Jobs: what users submit, and their rows.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/block.h"
#include "coordinator/transaction.h"

namespace bydiv {

// A list of exponents on its way in: checked, and packed to a byte or two each.
class ExponentList {
 public:
  explicit ExponentList(bool composite = false) : composite_(composite) {}

  // Throws InputError if the exponents do not ascend, or if one is not prime and should be.
  void append(std::span<const u64> exponents);

  [[nodiscard]] u64 size() const { return size_; }
  [[nodiscard]] Interval<u64> span() const { return span_; }
  // Calls visit(part) in ascending order. Equal lists have equal parts, however they were appended.
  void for_each_part(const std::function<void(std::vector<u64>)>& visit) const;

 private:
  bool composite_;
  u64 size_ = 0;
  Interval<u64> span_{0, 0};
  std::vector<Blob> full_parts_;
  std::vector<u64> last_part_;
};

struct JobSpec {
  // With kOnlyListed it holds no list: that is kept apart, in parts.
  Block block;
  std::optional<Method> method = {};
  bool stop_at_first = false;
  bool skip_factored = false;
  std::optional<int> witness_bits = {};
  // GIMPS work, of one exponent. Its result bears this program's name, so imports do not count.
  bool assigned = false;

  [[nodiscard]] bool has_list() const {
    return block.exponents.selection == Exponents::Selection::kOnlyListed;
  }
  [[nodiscard]] Method method_for(const Block& part) const;
  // A job with a witness level of its own must count every witness itself.
  [[nodiscard]] bool uses_ledger() const { return !witness_bits; }
};

struct Amount {
  double cost = 0;
  double k = 0;
  double ghz_days = 0;

  Amount& operator+=(const Amount& other) {
    cost += other.cost;
    k += other.k;
    ghz_days += other.ghz_days;
    return *this;
  }
};

[[nodiscard]] Amount amount_of(const Block& block, Method method);

enum class JobState { kActive, kDone, kCancelled, kStalled };

struct Job {
  i64 id = 0;
  JobSpec spec;
  i64 skip_through_batch = 0;  // with skip_factored, the last batch of factors that counts
  JobState state = JobState::kActive;
  int priority = 0;
  std::string description;
  Method usual_method = Method::kLadder;
  double exponent_count = 0;
  Amount total;
  i64 factor_count = 0;
  i64 witness_count = 0;
  Seconds submitted_at{};
  std::optional<Seconds> finished_at;
};

// Throws NotFound.
[[nodiscard]] Job load_job(Connection& db, i64 id);

// Stores a new job and returns its id.
[[nodiscard]] i64 insert_job(Connection& db, const Job& job, const std::string& fingerprint,
                             const ExponentList& list);

// The first tidy part of the job's block that reaches exponent `from`: the whole block, unless it
// is a list.
[[nodiscard]] std::optional<Block> job_part_from(Connection& db, const Job& job, u64 from);

// Calls visit(part) for each part that meets `span`.
void for_each_job_part(Connection& db, const Job& job, Interval<u64> span,
                       const std::function<void(const Block&)>& visit);

// Sets the state by what is left of the job, unless it is cancelled.
void update_job_state(Transaction& tx, i64 id);

}  // namespace bydiv
