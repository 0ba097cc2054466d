#include "tests/support/rig.h"

#include <gtest/gtest.h>
#include <spdlog/spdlog.h>

#include <cstdlib>

#include "coordinator/jobs/job_factors.h"
#include "coordinator/trust/verify.h"

namespace bydiv {

u64 test_size(const char* variable, u64 usual) {
  const char* const text = std::getenv(variable);
  return text == nullptr ? usual : static_cast<u64>(parse_number(text, variable));
}

Rig::Rig(Settings settings, std::filesystem::path file)
    : settings_(settings), file_(std::move(file)) {
  spdlog::set_level(spdlog::level::off);
  settings_.seed = settings.seed.value_or(1) << 16;
  restart();
}

void Rig::restart(bool embedded) {
  scheduler.reset();
  if (file_ != Store::kInMemory) store.reset();
  if (!store) store = std::make_unique<Store>(file_);
  settings_.seed = settings_.seed.value_or(0) + 1;  // or it would repeat its tokens
  scheduler = std::make_unique<Scheduler>(
      *store, settings_, Clocks{[this] { return now + clock_error; }, [this] { return now; }},
      embedded);
  scheduler->tick();
}

void Rig::pass(Seconds time) {
  for (const Seconds end = now + time; now < end;) {
    now = std::min(end, now + settings_.lease / 8);
    scheduler->tick();
  }
}

void Rig::set_disk_full(bool full) {
  store->write([&](Connection& db) {
    db.run_script(full ? "PRAGMA max_page_count = 1" : "PRAGMA max_page_count = 1000000");
  });
}

i64 Rig::submit(JobSpec spec, int priority) {
  ExponentSet list;
  list.append(std::exchange(spec.block.exponents.listed, {}));
  return scheduler->submit(Submission(std::move(spec), std::move(list), priority)).status.job.id;
}

void Rig::steer(Steering::Action action, std::vector<i64> jobs, int priority) {
  scheduler->steer({action, std::move(jobs), priority});
}

i64 Rig::enroll(const std::string& name, double speed, double other_speed, Abilities abilities) {
  return scheduler->register_device(
      {"node", name, "device", "test", speed, other_speed, abilities});
}

Offer Rig::lease(i64 session, const std::vector<i64>& held) {
  const auto offer = scheduler->acquire(session, held).offer;
  if (!offer) throw std::runtime_error("there is nothing to lease");
  return *offer;
}

Report Rig::report_of(i64 session, const Offer& offer, std::optional<u256> last,
                      const Searcher& searcher) {
  Interval<u256> span = extent(offer.task.block, offer.cut);
  span.last = last.value_or(span.last);
  const Task task = task_piece(offer.task, offer.cut, span);
  return {.session = session, .lease = offer.lease, .searched = span, .findings = searcher(task)};
}

std::optional<Offer> Rig::work(i64 session, const Searcher& searcher) {
  auto offer = scheduler->acquire(session, {}).offer;
  if (offer) scheduler->report(report_of(session, *offer, {}, searcher));
  return offer;
}

std::vector<Offer> Rig::drain(const std::vector<i64>& sessions) {
  std::vector<Offer> offers;
  for (size_t turn = 0, idle = 0; idle < sessions.size(); ++turn) {
    const auto offer = work(sessions[turn % sessions.size()]);
    idle = offer ? 0 : idle + 1;
    if (offer) offers.push_back(*offer);
  }
  return offers;
}

JobStatus Rig::status(i64 job) {
  return store->read([&](Connection& db) { return job_status(db, job); });
}

std::vector<Hit> Rig::factors(i64 job) {
  constexpr size_t kSmallPage = 37;
  std::vector<Hit> all;
  store->read([&](Connection& db) {
    for (std::optional<Hit> after = Hit{}; after;) {
      const FactorPage page = job_factors(db, load_job(db, job), *after, kSmallPage);
      all.insert(all.end(), page.factors.begin(), page.factors.end());
      after = page.next;
    }
  });
  return all;
}

std::string Rig::quarantine_reason(const std::string& device) {
  return store->read([&](Connection& db) {
    return db.find<std::string>("SELECT quarantine_reason FROM workers WHERE device_id = ?", device)
        .value_or("");
  });
}

i64 Rig::number(const std::string& sql) {
  const auto value = store->read([&](Connection& db) { return db.find<i64>(sql); });
  if (!value) throw std::runtime_error("no row, or NULL, from: " + sql);
  return *value;
}

std::vector<Block> Rig::blocks(const std::string& table) {
  return store->read(
      [&](Connection& db) { return db.column<Block>("SELECT {block} FROM " + table); });
}

void Rig::expect_sound() { EXPECT_EQ(verify_store(*store).problems, std::vector<std::string>{}); }

}  // namespace bydiv
