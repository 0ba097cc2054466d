// Loads a real coordinator process with simulated workers, each on its own thread and TCP
// connection. They are slow but honest: every unit is really searched, and its witnesses reported.
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <future>
#include <mutex>

#include "cli/output/output.h"
#include "cli/program.h"
#include "common/cost.h"
#include "kernels/engine.h"
#include "tests/support/harness.h"
#include "worker/link.h"

namespace bydiv::test {
namespace {

using Steady = std::chrono::steady_clock;

constexpr u64 kExponent = 140'000'041;
constexpr double kUnitSeconds = 30;

// A device of this speed is given units of so many k.
double speed_for(u64 unit_k) {
  const u256 first = (u256{1} << 74) / kExponent;
  const Block unit{Exponents::one(kExponent), {Range::Axis::kK, {first, first + unit_k}}};
  return cost(unit, Method::kLadder) / kUnitSeconds;
}

void must_run(const TempDir& directory, const std::string& line) {
  const Outcome outcome = run(directory, words(line));
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
}

// Copies of one real unit. Each also gets a ledger row of its own, as if no two had merged.
void add_finished_units(const TempDir& directory, u64 count) {
  constexpr u64 kAtOnce = 500'000;
  must_run(directory, "search 1000003 --k 1:2000 --device cpu --audit-rate 0");
  for (u64 done = 0; done < count; done += kAtOnce) {
    (void)sql(directory, "bydiv.db",
              fmt::format(R"sql(
      CREATE TEMP TABLE u AS SELECT unit.* FROM unit, generate_series(1, {0}) WHERE id = 1;
      UPDATE u SET id = NULL, device_id = 2 + rowid % 1000,
                   exponent_first = {1} + 100 * rowid, exponent_last = {1} + 100 * rowid;
      INSERT INTO unit SELECT * FROM u;
      CREATE TEMP TABLE l AS SELECT ledger.* FROM ledger, generate_series(1, {0}) WHERE id = 1;
      UPDATE l SET id = NULL,
                   exponent_first = {1} + 100 * rowid, exponent_last = {1} + 100 * rowid;
      INSERT INTO ledger SELECT * FROM l;)sql",
                          std::min(kAtOnce, count - done), 2'000'001 + 100 * done));
  }
}

double cpu_seconds(pid_t pid) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0) {
    throw std::runtime_error("the coordinator has gone");
  }
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

double peak_megabytes(pid_t pid) {
  const std::string status = read_file(fmt::format("/proc/{}/status", pid));
  return std::stod(status.substr(status.find("VmHWM:") + 6)) * 1024 / 1e6;
}

struct Cycle {
  Steady::time_point end;
  Seconds lease_latency;
  Seconds report_latency;
  size_t witnesses;
};

class SimulatedFleet {
 public:
  SimulatedFleet(const std::string& address, size_t workers, u64 unit_k)
      : unit_k_(unit_k), speed_(speed_for(unit_k)) {
    for (size_t i = 0; i < workers; ++i) {
      const std::string name = fmt::format("w{}", i);
      auto link = worker::make_grpc_link(RpcConnection(address, std::nullopt));
      const i64 session = link->open_session({name, name, "simulated", "load", speed_}, {}).id;
      members_.push_back({std::move(link), session});
    }
  }

  // Returns the cycles that ended in time. They start `rate` times a second in all; with 0, each
  // worker starts its next at once.
  std::vector<Cycle> run(Seconds time, double rate) {
    const Steady::time_point start = Steady::now();
    const Seconds gap(rate > 0 ? 1 / rate : 0);
    std::vector<std::future<std::vector<Cycle>>> threads;
    threads.reserve(members_.size());
    for (size_t i = 0; i < members_.size(); ++i) {
      threads.push_back(std::async(std::launch::async, [=, this] {
        std::vector<Cycle> cycles;
        for (size_t turn = i; gap * turn < time; turn += members_.size()) {
          std::this_thread::sleep_until(start + gap * turn);
          const Cycle cycle = lease_and_report(members_[i]);
          if (cycle.end > start + time) break;
          cycles.push_back(cycle);
        }
        return cycles;
      }));
    }
    std::vector<Cycle> all;
    for (auto& thread : threads) std::ranges::copy(thread.get(), std::back_inserter(all));
    return all;
  }

  // Also those that ended too late to be returned.
  [[nodiscard]] u64 acknowledged() const { return acknowledged_; }

 private:
  struct Member {
    std::shared_ptr<worker::Link> link;
    i64 session;
  };

  Cycle lease_and_report(const Member& member) {
    const Steady::time_point asked = Steady::now();
    const worker::Acquired answer = member.link->acquire(member.session, {}, true, {});
    const Seconds lease_latency = Steady::now() - asked;
    if (!answer.offer) throw std::runtime_error("the coordinator gave no work");

    // The coordinator cuts no unit of a few thousand k, so the rest of such a one goes back.
    Task task = answer.offer->task;
    Interval<u256>& divisors = task.block.range.span;
    const u256 last = divisors.first + u256{unit_k_} * 2 * kExponent - 1;
    Report report;
    report.session = member.session;
    report.lease = answer.offer->lease;
    if (last < divisors.last) report.ending = Report::Ending::kReleased;
    divisors.last = std::min(last, divisors.last);
    report.searched = extent(task.block, answer.offer->cut);
    report.busy = Seconds(cost(task.block, task.method) / speed_);
    report.slices = 1;
    {
      const std::lock_guard lock(engine_mutex_);
      report.findings = engine_->search(task, Arithmetic::kAuto);
    }
    const Steady::time_point sent = Steady::now();
    member.link->report(report, {});
    ++acknowledged_;
    return {Steady::now(), lease_latency, Steady::now() - sent, report.findings.witnesses.size()};
  }

  u64 unit_k_;
  double speed_;
  std::vector<Member> members_;
  std::atomic<u64> acknowledged_ = 0;
  std::mutex engine_mutex_;
  std::unique_ptr<SearchEngine> engine_ = make_cpu_engine({.threads = 1});
};

double milliseconds_at(std::vector<Cycle>& cycles, Seconds Cycle::*latency, double quantile) {
  std::ranges::sort(cycles, {}, latency);
  const auto rank = static_cast<size_t>(quantile * static_cast<double>(cycles.size()));
  return (cycles.at(rank).*latency).count() * 1000;
}

void run_load(const Arguments& arguments) {
  const Seconds time(arguments.real("--seconds", 1, 3600));
  const TempDir directory;
  add_finished_units(directory, arguments.number("--finished", 0, 1'000'000'000));
  const std::string address = free_address();
  Process coordinator(directory, words(fmt::format("coordinator --listen {} --unit-seconds {} "
                                                   "--audit-rate 0",
                                                   address, kUnitSeconds)));
  coordinator.wait_for_log("listening on");
  must_run(directory, fmt::format("submit {} --bits 75:76 --coordinator {}", kExponent, address));
  SimulatedFleet fleet(address, arguments.number("--workers", 1, 100'000),
                       arguments.number("--unit-k", 100, 1'000'000'000));

  Output output(read_format(arguments));
  output.table("phases", {"phase", "cycles_per_second", "lease_ms", "lease_ms_p99", "report_ms",
                          "witnesses_per_unit", "coordinator_cpu_ms_per_cycle", "peak_mb"});
  for (const double rate : {arguments.real("--rate", 1, 1e6), 0.0}) {
    const double cpu_before = cpu_seconds(coordinator.pid());
    const u64 cycles_before = fleet.acknowledged();
    std::vector<Cycle> cycles = fleet.run(time, rate);
    const double cpu = cpu_seconds(coordinator.pid()) - cpu_before;
    const auto count = static_cast<double>(cycles.size());
    double witnesses = 0;
    for (const Cycle& cycle : cycles) witnesses += static_cast<double>(cycle.witnesses);
    output.row({rate > 0 ? "paced" : "flat out", count / time.count(),
                milliseconds_at(cycles, &Cycle::lease_latency, 0.5),
                milliseconds_at(cycles, &Cycle::lease_latency, 0.99),
                milliseconds_at(cycles, &Cycle::report_latency, 0.5), witnesses / count,
                cpu * 1000 / static_cast<double>(fleet.acknowledged() - cycles_before),
                peak_megabytes(coordinator.pid())});
  }
  output.finish();

  coordinator.signal(SIGKILL);
  coordinator.wait();
  const std::string stored =
      sql(directory, "bydiv.db", "SELECT sum(units) FROM workers WHERE device = 'simulated'");
  if (stored != std::to_string(fleet.acknowledged())) {
    throw std::runtime_error(
        fmt::format("{} units were acknowledged, but {} are stored", fleet.acknowledged(), stored));
  }
}

}  // namespace
}  // namespace bydiv::test

int main(int argc, char** argv) {
  return bydiv::run_program(
      {{.name = "run",
        .summary = "Measure a coordinator under load: paced, then flat out",
        .options = {{"--workers", "N", "Simulated workers", "1000"},
                    {"--seconds", "N", "The length of each phase", "20"},
                    {"--rate", "N", "Cycles a second in the paced phase", "200"},
                    {"--unit-k", "N", "The k in a unit; from 3e5, a GPU's evidence", "2000"},
                    {"--finished", "N", "Units in the database beforehand", "0"},
                    bydiv::format_option()},
        .run = bydiv::test::run_load}},
      argc, argv);
}
