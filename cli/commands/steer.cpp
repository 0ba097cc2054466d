// The commands that steer jobs: pause, resume, priority and cancel.
#include <absl/strings/str_split.h>
#include <spdlog/spdlog.h>

#include <set>

#include "cli/commands/commands.h"
#include "cli/running/endpoint.h"
#include "cli/running/job_following.h"
#include "common/base/errors.h"
#include "common/limits.h"
#include "common/math/numbers.h"

namespace bydiv {
namespace {

using Steer = v1::SteerJobsRequest;

constexpr char kJobsHelp[] = "Their numbers, as in 'bydiv status': 3 4, 3,4 or 3:7";

Options steering_options(std::string help = kJobsHelp) {
  return join({{{.name = "JOB", .help = std::move(help), .repeated = true},
                {"--all", "", "Every job that is neither done nor cancelled"}},
               source_options()});
}

// Each word holds numbers and ranges, with commas between them.
std::set<u64> parse_job_numbers(const std::vector<std::string>& words) {
  const auto number = [](std::string_view text) {
    return static_cast<u64>(parse_number(text, "JOB", all_ones(63)));
  };
  std::set<u64> jobs;
  for (const std::string& word : words) {
    for (const std::string& item :
         std::vector<std::string>(absl::StrSplit(word, ',', absl::SkipEmpty()))) {
      const size_t colon = item.find(':');
      const u64 first = number(item.substr(0, colon));
      const u64 last = colon == std::string::npos ? first : number(item.substr(colon + 1));
      if (first > last) throw InputError(fmt::format("the jobs {} are reversed", item));
      if (last - first + jobs.size() >= kMaxSteeredJobs) {
        throw InputError(fmt::format("name at most {} jobs, or give --all", kMaxSteeredJobs));
      }
      for (u64 job = first; job <= last; ++job) jobs.insert(job);
    }
  }
  return jobs;
}

void steer(const Arguments& arguments, Steer request, const std::vector<std::string>& job_words) {
  const std::set<u64> jobs = parse_job_numbers(job_words);
  request.set_all(arguments.given("--all"));
  if (request.all() != jobs.empty()) {
    throw InputError("give either the numbers of jobs, as in 'bydiv status', or --all");
  }
  request.mutable_jobs()->Add(jobs.begin(), jobs.end());
  const Endpoint endpoint(read_source(arguments), Endpoint::Access::kChange);
  const v1::SteerJobsResponse response = OperatorClient(endpoint.connection()).steer(request);
  for (const v1::Job& job : response.jobs()) {
    spdlog::info("job {} ({}) {}", job.id(), job.description(),
                 job.state() == v1::Job::STATE_DONE ? "was already done"
                 : request.action() == Steer::ACTION_SET_PRIORITY
                     ? fmt::format("has priority {}", job.priority())
                     : "is " + job_state_name(job));
  }
  if (jobs.size() != 1) spdlog::info("jobs changed: {}", response.changed());
}

auto run_steering(Steer::Action action) {
  return [action](const Arguments& arguments) {
    Steer request;
    request.set_action(action);
    steer(arguments, request, arguments.words("JOB"));
  };
}

void run_priority(const Arguments& arguments) {
  std::vector<std::string> words = arguments.words("JOB");
  if (words.size() < (arguments.given("--all") ? 1U : 2U)) {
    throw InputError("give the jobs and then their priority, like 'bydiv priority 3 10'");
  }
  const Arguments last({{"N", {words.back(), true}}});
  words.pop_back();
  Steer request;
  request.set_action(Steer::ACTION_SET_PRIORITY);
  request.set_priority(static_cast<int>(last.signed_number("N", -kMaxPriority, kMaxPriority)));
  steer(arguments, request, words);
}

}  // namespace

Command pause_command() {
  return {"pause",
          "Give no device any of these jobs until they are resumed",
          steering_options(),
          {"bydiv pause 3 4 --coordinator localhost:7467", "bydiv pause --all --db fleet.db"},
          run_steering(Steer::ACTION_PAUSE)};
}

Command resume_command() {
  return {"resume",
          "Go on with paused jobs, or with cancelled ones that are named",
          steering_options(),
          {"bydiv resume --all --coordinator localhost:7467"},
          run_steering(Steer::ACTION_RESUME)};
}

Command priority_command() {
  return {"priority",
          "Set the priority of jobs; devices turn to the highest at once",
          steering_options(std::string(kJobsHelp) + "; the last word is the priority"),
          {"bydiv priority 3 10 --coordinator localhost:7467",
           "bydiv priority 4:9 -1 --coordinator localhost:7467"},
          run_priority};
}

Command cancel_command() {
  return {"cancel",
          "Stop jobs; what they have searched and found stays",
          steering_options(),
          {"bydiv cancel 3 --coordinator localhost:7467"},
          run_steering(Steer::ACTION_CANCEL)};
}

}  // namespace bydiv
