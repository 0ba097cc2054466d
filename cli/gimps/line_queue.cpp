#include "cli/gimps/line_queue.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <climits>
#include <span>
#include <utility>

#include "cli/gimps/assignments.h"
#include "cli/running/job_following.h"
#include "client/outage.h"
#include "client/result_calls.h"
#include "common/limits.h"

namespace bydiv {
namespace {

// A batch holds at most one message's lines, so this many keep eight devices on the shortest lines.
constexpr size_t kStagesAheadInBatches = 8 * kMaxItemsPerMessage;
constexpr size_t kStagesAheadSingly = 500;

// Jobs finish roughly in turn. So a poll asks about this many at a time, and ends at a group in
// which none has finished. Now and then it asks about all.
constexpr size_t kJobsPolledTogether = 64;
constexpr u64 kPollsBetweenFullOnes = 16;

constexpr double kPollSeconds = 1;

bool is_stuck(const v1::Job& job) {
  return job.state() != v1::Job::STATE_ACTIVE && job.state() != v1::Job::STATE_DONE;
}

}  // namespace

LineQueue::LineQueue(const OperatorClient& client, v1::SubmitAssignmentsRequest rules)
    : client_(client), rules_(std::move(rules)) {}

size_t LineQueue::room() const {
  return (rules_.batch_short_lines() ? kStagesAheadInBatches : kStagesAheadSingly) + stuck();
}

void LineQueue::follow(std::vector<Stage> stages) {
  needs_stages_ = false;
  std::set<Assignment> seen;
  std::erase_if(stages, [&](const Stage& stage) { return !seen.insert(stage.work).second; });
  cancel_all_but(stages);

  // With batches, it waits for room for a full one: topping up line by line would make tiny ones.
  const size_t queued = count_queued_in_order(stages);
  if (!rules_.batch_short_lines() || queued + kMaxItemsPerMessage <= room()) {
    std::vector<Assignment> rest;
    for (const Stage& stage : std::span(stages).subspan(queued)) rest.push_back(stage.work);
    submit(std::move(rest));
  }
  for (const Stage& stage : stages) {
    const auto entry = entries_.find(stage.work);
    if (entry != entries_.end()) entry->second.is_next = stage.is_next;
  }
  forget_unused_jobs();
}

size_t LineQueue::count_queued_in_order(const std::vector<Stage>& stages) const {
  int above = INT_MAX;
  const auto first_other = std::ranges::find_if(stages, [&](const Stage& stage) {
    const auto entry = entries_.find(stage.work);
    return entry == entries_.end() ||
           entry->second.turn >= std::exchange(above, entry->second.turn);
  });
  return first_other - stages.begin();
}

// Puts the stages behind all others, even those that are queued already.
void LineQueue::submit(std::vector<Assignment> stages) {
  v1::SubmitAssignmentsRequest request = rules_;
  request.set_priority(next_turn_);
  request.set_falling_priority(true);
  std::vector<v1::AssignmentStatus> statuses;
  retry_through_outage([&] { statuses = submit_assignments(client_, request, stages); },
                       client_.stop_token());
  for (size_t i = 0; i < stages.size(); ++i, --next_turn_) {
    const v1::AssignmentStatus& status = statuses.at(i);
    if (!status.has_assignment()) {
      spdlog::info("{} already has a factor; its line stays in the file",
                   stages[i].form.name(stages[i].exponent));
      skipped_.insert(std::move(stages[i]));
      needs_stages_ = true;
      continue;
    }
    Entry& entry = entries_[std::move(stages[i])];
    entry.number = status.number();
    entry.job = status.job().id();
    entry.turn = next_turn_;
    jobs_[entry.job] = status.job();
  }
}

void LineQueue::cancel_all_but(const std::vector<Stage>& stages) {
  std::set<Assignment> present;
  std::set<u64> wanted_jobs;  // a batch goes on while any of its lines is wanted
  std::set<std::pair<u64, int>> starts;
  for (const Stage& stage : stages) {
    present.insert(stage.work);
    starts.emplace(stage.work.exponent, stage.work.bit_lo);
    const auto entry = entries_.find(stage.work);
    if (entry != entries_.end()) wanted_jobs.insert(entry->second.job);
  }
  std::erase_if(entries_, [&](const Entries::value_type& queued) {
    const Assignment& work = queued.first;
    const Entry& entry = queued.second;
    if (present.contains(work)) return false;
    if (wanted_jobs.contains(entry.job)) return true;
    v1::Job& job = jobs_.at(entry.job);
    if (job.state() != v1::Job::STATE_DONE && job.state() != v1::Job::STATE_CANCELLED) {
      retry_through_outage([&] { job = client_.cancel(entry.job); }, client_.stop_token());
      if (job.state() != v1::Job::STATE_DONE) {
        spdlog::info("{}: put aside, as its line has moved or gone", job.description());
      }
    }
    // Finished work gets its result all the same, unless the line has only changed, as it does when
    // AutoPrimeNet gives it an ID.
    return job.state() != v1::Job::STATE_DONE || !entry.is_next ||
           starts.contains({work.exponent, work.bit_lo});
  });
}

void LineQueue::forget_unused_jobs() {
  std::set<u64> used;
  for (const auto& [work, entry] : entries_) used.insert(entry.job);
  std::erase_if(jobs_, [&](const auto& job) { return !used.contains(job.first); });
}

std::vector<const LineQueue::Entries::value_type*> LineQueue::in_turn() const {
  std::vector<const Entries::value_type*> all;
  all.reserve(entries_.size());
  for (const Entries::value_type& entry : entries_) all.push_back(&entry);
  std::ranges::sort(all, std::greater(), [](const auto* entry) { return entry->second.turn; });
  return all;
}

void LineQueue::poll() {
  if (const auto active = active_jobs(); !active.empty() && finished().empty()) {
    v1::WatchJobRequest request;
    request.set_job(active.back()->id());
    request.set_wait_seconds(kPollSeconds);
    try {
      retry_through_outage([&] { (void)client_.watch(request); }, client_.stop_token());
    } catch (const CallError& error) {
      if (error.kind() != CallError::Kind::kNotFound) throw;  // which refresh() deals with
    }
  }

  // Asks about one stage of each job, since the stages of a batch share theirs.
  std::vector<Assignment> stages;
  std::set<u64> jobs;
  for (const auto* entry : in_turn()) {
    if (jobs.insert(entry->second.job).second) stages.push_back(entry->first);
  }
  const bool all = ++polls_ % kPollsBetweenFullOnes == 0;
  for (auto first = stages.begin(); first != stages.end();) {
    const auto last = first + std::min<ptrdiff_t>(kJobsPolledTogether, stages.end() - first);
    const auto news = refresh({std::exchange(first, last), last});
    if (!news) return;
    const auto waits = [](const v1::AssignmentStatus& status) {
      return status.job().state() == v1::Job::STATE_ACTIVE && status.job().open_leases() == 0;
    };
    if (!all && std::ranges::all_of(*news, waits)) return;
  }
}

std::optional<std::vector<v1::AssignmentStatus>> LineQueue::refresh(
    const std::vector<Assignment>& stages) {
  std::vector<v1::AssignmentStatus> statuses;
  for (size_t first = 0; first < stages.size(); first += kMaxItemsPerMessage) {
    v1::ListAssignmentsRequest request;
    for (size_t i = first; i < std::min(stages.size(), first + kMaxItemsPerMessage); ++i) {
      request.add_numbers(entries_.at(stages[i]).number);
    }
    v1::ListAssignmentsResponse news;
    try {
      retry_through_outage([&] { news = client_.unary(&ResultStub::ListAssignments, request); },
                           client_.stop_token());
    } catch (const CallError& error) {
      if (error.kind() != CallError::Kind::kNotFound) throw;
    }
    std::ranges::move(*news.mutable_assignments(), std::back_inserter(statuses));
  }

  const auto is_as_submitted = [&](const v1::AssignmentStatus& status, const Assignment& work) {
    return from_proto(status.assignment()) == work && status.job().id() == entries_.at(work).job;
  };
  if (!std::ranges::equal(statuses, stages, is_as_submitted)) {
    spdlog::warn(
        "the coordinator has other jobs than before, as after a restored backup; "
        "the work lines are queued again");
    entries_.clear();
    jobs_.clear();
    needs_stages_ = true;
    return std::nullopt;
  }
  for (size_t i = 0; i < stages.size(); ++i) {
    update_job(statuses[i].job());
    int& logged = entries_.at(stages[i]).factors_logged;
    for (; logged < statuses[i].factors_size(); ++logged) {
      const u256 factor = from_proto(statuses[i].factors(logged));
      spdlog::info("{} has a factor: {}", stages[i].form.number_of(factor, stages[i].exponent),
                   factor);
    }
  }
  return statuses;
}

void LineQueue::update_job(const v1::Job& job) {
  v1::Job& known = jobs_.at(job.id());
  ghz_days_done_ += std::max(0.0, job_progress(job) - job_progress(known)) * job.total().ghz_days();
  if (is_stuck(job) && !is_stuck(known)) {
    spdlog::error("{}: {}; its line stays in the file", job.description(), state_name(job));
    needs_stages_ = true;
  }
  known = job;
}

std::vector<Assignment> LineQueue::finished() const {
  std::vector<Assignment> stages;
  for (const auto* queued : in_turn()) {
    const auto& [work, entry] = *queued;
    if (entry.is_next && jobs_.at(entry.job).state() == v1::Job::STATE_DONE) stages.push_back(work);
  }
  return stages;
}

std::vector<v1::AssignmentStatus> LineQueue::take(const std::vector<Assignment>& finished) {
  auto statuses = refresh(finished).value_or(std::vector<v1::AssignmentStatus>());
  // A quarantine can make a job active again.
  std::erase_if(statuses, [](const v1::AssignmentStatus& status) {
    return status.job().state() != v1::Job::STATE_DONE;
  });
  for (const v1::AssignmentStatus& status : statuses)
    entries_.erase(from_proto(status.assignment()));
  forget_unused_jobs();
  needs_stages_ = true;
  return statuses;
}

bool LineQueue::busy() const {
  return needs_stages_ || !active_jobs().empty() || !finished().empty();
}

size_t LineQueue::stuck() const {
  return std::ranges::count_if(
      entries_, [&](const auto& entry) { return is_stuck(jobs_.at(entry.second.job)); });
}

std::vector<const v1::Job*> LineQueue::active_jobs() const {
  std::vector<const v1::Job*> active;
  for (const auto& [id, job] : jobs_) {
    if (job.state() == v1::Job::STATE_ACTIVE) active.push_back(&job);
  }
  std::ranges::stable_sort(active, std::greater(), &v1::Job::priority);
  return active;
}

const v1::Job* LineQueue::job_of(const Assignment& stage) const {
  const auto entry = entries_.find(stage);
  return entry == entries_.end() ? nullptr : &jobs_.at(entry->second.job);
}

}  // namespace bydiv
