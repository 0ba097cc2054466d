#include "cli/running/job_following.h"

#include <spdlog/spdlog.h>

#include <future>

#include "cli/output/factor_table.h"
#include "cli/output/quantities.h"
#include "client/outage.h"
#include "common/base/errors.h"
#include "proto/convert.h"

namespace bydiv {
namespace {

std::string_view method_name(const v1::Job& job) {
  if (job.method() == v1::METHOD_LATTICE) return "lattice";
  return job.method() == v1::METHOD_STEPPER ? "stepper" : "ladder";
}

// "No factor" is only for a job of which nothing is left and nothing was skipped.
std::string empty_answer_words(const v1::Job& job, u64 skipped) {
  if (job.state() != v1::Job::STATE_DONE) {
    return "Not finished, and nothing found so far: " + job.description();
  }
  if (skipped == 0) return "No factor: " + job.description();
  const v1::Exponents& exponents = job.spec().block().exponents();
  return (exponents.first() == exponents.last()
              ? "Skipped, since it already has a factor: "
              : "Nothing found in the exponents that were not skipped: ") +
         job.description();
}

// Logs factors as they come, until they come faster than anyone could read them.
class FactorLog {
 public:
  // Returns false once it has given up.
  bool add(Form form, const std::vector<Hit>& factors) {
    const auto now = std::chrono::steady_clock::now();
    allowance_ = std::min(kBurst, allowance_ + kPerSecond * Seconds(now - last_).count());
    last_ = now;
    for (const Hit& hit : factors) {
      if (--allowance_ < 0) {
        spdlog::info("factors come too fast to log; all of them are printed at the end");
        return false;
      }
      spdlog::info("{} has a factor: {}", form.number_of(hit.divisor, hit.exponent), hit.divisor);
    }
    return true;
  }

 private:
  static constexpr double kBurst = 200;
  static constexpr double kPerSecond = 10;

  double allowance_ = kBurst;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

std::runtime_error job_is_lost(const v1::Job& job) {
  return std::runtime_error(fmt::format(
      "the coordinator no longer has job {} ({}), as after a restored backup; submit it again",
      job.id(), job.description()));
}

// A restored backup, or work that was withdrawn a moment ago, leaves a done job unfinished again.
void require_answer_stands(const v1::Job& before, const v1::Job& now) {
  require_same_job(before, now);
  if (before.state() != v1::Job::STATE_DONE || now.state() == v1::Job::STATE_DONE) return;
  throw std::runtime_error(fmt::format(
      "part of job {} must be searched again; the same command goes on with it", now.id()));
}

// Makes a call about a job that is known to have existed, through any outage.
void ask_about(const v1::Job& job, const OperatorClient& client,
               const std::function<void()>& call) {
  try {
    retry_through_outage(call, client.stop_token());
  } catch (const InputError&) {
    throw job_is_lost(job);
  }
}

}  // namespace

Progress progress_of(const v1::Job& job) {
  return {
      job_progress(job),
      job.has_seconds_left() && job.rate().k() > 0
          ? rate_words(job.rate().k(), job.rate().ghz_days(), !form_of(job.spec().block()).has_k())
          : "",
      job.has_seconds_left() ? std::optional(job.seconds_left()) : std::nullopt,
      job.new_factor_count()};
}

void log_plan(const v1::Job& job, double speed) {
  const double done = job_progress(job);
  spdlog::info("job {}: {}; {} to search by the {}{}; {}", job.id(), job.description(),
               size_words(job.left().k(), !form_of(job.spec().block()).has_k()), method_name(job),
               done >= 0.001 ? fmt::format(", resuming at {:.1f}%", 100 * done) : "",
               speed > 0 ? "estimated time " + duration_words(job.left().cost() / speed)
                         : "no estimate until a worker connects");
}

void print_plan(const v1::SubmitResponse& plan, double speed, Format format) {
  const v1::Job& job = plan.job();
  const auto amount = [](double value) { return Cell(value).shown_as(count_words(value)); };
  const auto time = [&](const v1::Amount& work) {
    if (speed <= 0) return Cell().shown_as("unknown: no worker is connected");
    const double seconds = work.cost() / speed;
    return Cell(seconds).shown_as(
        seconds < 60 ? fmt::format("{:.3g}", seconds)
                     : fmt::format("{:.3g} ({})", seconds, duration_words(seconds)));
  };
  const std::vector<std::pair<std::string, Cell>> fields{
      {"work", job.description()},
      {"method", method_name(job)},
      {"exponents", amount(std::round(job.exponent_count()))},
      {"k_total", amount(job.total().k())},
      {"k_left", amount(job.left().k())},
      {"ghz_days_left", job.left().ghz_days()},
      {"estimated_seconds", time(job.left())}};
  if (job.spec().campaign() == v1::JobSpec::CAMPAIGN_NONE) return print_record(format, fields);

  Output output(format);
  output.table("levels",
               {"bits_low", "bits_high", "exponents", "expected_factors", "estimated_seconds"},
               "Every exponent has a factor or has reached that depth.");
  double factors = 0;
  for (const v1::PlannedLevel& level : plan.levels()) {
    output.row({level.bits(), level.bits() + 1, amount(std::round(level.exponents())),
                expectation_cell(level.factors()), time(level.amount())});
    factors += level.factors();
  }
  for (const auto& [name, value] : fields) output.field(name, value);
  output.field("expected_factors", expectation_cell(factors));
  output.finish();
}

void require_same_job(const v1::Job& before, const v1::Job& now) {
  if (now.submitted_at() != before.submitted_at() || now.description() != before.description()) {
    throw job_is_lost(before);
  }
}

v1::Job follow_job(const OperatorClient& client, const v1::SubmitResponse& submitted) {
  ProgressDisplay display;
  FactorLog factor_log;
  const Form form = form_of(submitted.job().spec().block());
  v1::WatchJobRequest request;
  request.set_job(submitted.job().id());
  request.set_factor_cursor(submitted.factor_cursor());
  request.set_wait_seconds(display.interval().count());
  v1::WatchJobResponse news;
  do {
    const bool was_paused = news.job().paused();
    ask_about(submitted.job(), client, [&] { news = client.watch(request); });
    require_same_job(submitted.job(), news.job());
    if (news.job().paused() && !was_paused) {
      spdlog::info("job {0} is paused; waiting for 'bydiv resume {0}'", request.job());
    }
    if (request.has_factor_cursor() && factor_log.add(form, from_proto(news.factors()))) {
      request.set_factor_cursor(news.factor_cursor());
    } else {
      request.clear_factor_cursor();
    }
    if (news.job().state() == v1::Job::STATE_ACTIVE) display.show(progress_of(news.job()));
  } while (news.job().state() == v1::Job::STATE_ACTIVE || news.more());

  const v1::Job& job = news.job();
  if (job.state() == v1::Job::STATE_DONE) return job;
  throw std::runtime_error(
      job.state() == v1::Job::STATE_CANCELLED
          ? fmt::format("job {} was cancelled", job.id())
          : fmt::format("job {} has stalled: {} of its units failed repeatedly and were set aside; "
                        "see 'bydiv status'",
                        job.id(), job.set_aside_units()));
}

void print_answer(const OperatorClient& client, const v1::Job& job, Format format) {
  const bool finished = job.state() == v1::Job::STATE_DONE;
  const double percent = std::min(std::floor(1000 * job_progress(job)) / 10, 99.9);
  if (!finished) {
    spdlog::warn("job {} is not finished: {:.1f}% is searched, and the rest may hold factors",
                 job.id(), percent);
  }
  v1::ListJobFactorsResponse page;
  u64 skipped = 0;
  const auto next_page = [&] {
    ask_about(job, client, [&] { page = client.job_factors(job.id(), page.next_page_token()); });
    if (page.has_job()) require_answer_stands(job, page.job());
    skipped += page.skipped_exponents();
  };
  // Reads on to the first factor, or to the end: the message for an empty table needs the count of
  // skipped exponents from every page.
  do {
    next_page();
  } while (page.factors().exponent_gaps().empty() && !page.next_page_token().empty());

  Output output(format);
  const Form form = form_of(job.spec().block());
  FactorTable table(output, form, {}, empty_answer_words(job, skipped));
  for (bool more = true; more;) {  // The next page is fetched while this one is printed.
    const std::vector<Hit> factors = from_proto(page.factors());
    more = !page.next_page_token().empty();
    std::future<void> fetched =
        more ? std::async(std::launch::async, next_page) : std::future<void>();
    for (const Hit& hit : factors) table.add(form, hit);
    if (more) fetched.get();
  }
  table.finish();
  if (skipped > 0) {
    spdlog::info("exponents that were skipped because they already have a factor: {}", skipped);
  }
  if (job.spec().skip_factored()) output.field("skipped_exponents", skipped);
  if (format == Format::kJson || job.spec().has_witness_bits()) {
    output.field("witness_count", job.witness_count());
  }
  if (format == Format::kJson) output.field("job", job.id());
  if (!finished) output.field("unfinished_at_percent", percent);
  output.finish();
}

}  // namespace bydiv
