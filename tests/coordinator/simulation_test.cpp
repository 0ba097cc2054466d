// BYDIV_SEEDS sets the number of simulations, and BYDIV_FIRST_SEED the first.
#include "tests/support/simulation.h"

#include <gtest/gtest.h>

#include "common/lattice.h"
#include "coordinator/ledger/geometry.h"

namespace bydiv {
namespace {

// Jobs are drawn from these, so that they often overlap.
const Task kLongLevels[] = {{{Exponents::one(350377), Range::bits(0, 46)}, Method::kLadder, 7},
                            {{Exponents::one(138336113), Range::bits(0, 54)}, Method::kLadder, 7}};
const Task kSweep{{{{257, 700}}, Range::bits(0, 24)}, Method::kLadder, 3};
constexpr double kSlowest = 4e3;

Interval<u256> random_part(Dice& dice, u256 top) {
  const u256 first = dice.between(0, 1) == 0 ? 1 : 1 + dice.up_to(narrow(top / 2));
  return {first, dice.between(0, 1) == 0 ? top : first + dice.up_to(narrow(top - first))};
}

JobSpec random_job(Dice& dice) {
  JobSpec spec;
  Block& block = spec.block;
  const int kind = dice.between(0, 12);
  if (kind >= 10) {
    block = {Exponents::one(kind < 12 ? 397 : 431), kSweep.block.range};
    spec.method = Method::kLattice;
  } else if (kind < 4) {
    block = kLongLevels[kind / 3].block;
  } else if (kind < 8) {
    const u64 first = dice.between(257, 500);
    block = {{{first, first + dice.between(20, 200)}}, kSweep.block.range};
  } else {  // tiny exponents, prime or not
    block = {{{static_cast<u64>(dice.between(2, 30)), static_cast<u64>(dice.between(31, 70))}},
             Range::bits(0, 11),
             kind == 9 ? Form::kComposite : Form::kMersenne};
  }
  if (block.form.has_k() && dice.between(0, 3) == 0) {
    block.range = {Range::Axis::kK, {1, block.range.span.last / 2 / block.exponents.span.last - 1}};
  }
  block.range.span = random_part(dice, block.range.span.last);
  if (!is_single(block) && dice.between(0, 2) == 0) {
    std::vector<u64> listed = list_exponents(block);
    std::erase_if(
        listed, [&, last = listed.back()](u64 p) { return p != last && dice.between(0, 2) == 0; });
    block.exponents = Exponents::list(std::move(listed));
  }
  if (dice.between(0, 3) == 0) spec.after_factor = AfterFactor::kStop;
  if (block.range.axis == Range::Axis::kDivisor && dice.between(0, 7) == 0) {
    spec.after_factor = AfterFactor::kFinishLevel;
  }
  if (!spec.ends_after_factor() && dice.between(0, 5) == 0) spec.witness_bits = kind < 4 ? 14 : 9;
  return spec;
}

// Returns the candidates that the job had to cover.
Region check_answers(Rig& rig, i64 id, const JobSpec& spec) {
  SCOPED_TRACE(rig.status(id).job.description);
  Findings truth =
      search_honestly({spec.method == Method::kLattice ? whole_pass(spec.block) : spec.block,
                       spec.method_for(spec.block), spec.witness_bits.value_or(kNoWitnesses)});
  Region due(spec.block);
  if (spec.ends_after_factor()) {
    std::vector<Hit> smallest = truth.factors;
    keep_first_of_each_exponent(smallest);
    for (const Hit& first : smallest) {
      const u256 last = spec.after_factor == AfterFactor::kStop
                            ? first.divisor
                            : u256::ones(bit_length(first.divisor));
      due = due - Region({Exponents::one(first.exponent),
                          {Range::Axis::kDivisor, {last + 1, kMaxU256}},
                          spec.block.form});
      std::erase_if(truth.factors, [&](const Hit& factor) {
        return factor.exponent == first.exponent && factor.divisor > last;
      });
    }
  }
  EXPECT_EQ(rig.factors(id), truth.factors);
  if (spec.witness_bits) {
    EXPECT_EQ(rig.status(id).job.witness_count, std::ssize(truth.witnesses));
  }
  return due;
}

void check_outcome(Rig& rig, const Simulation& simulation, const std::map<i64, JobSpec>& jobs) {
  Region asked;
  Region due;
  for (const auto& [id, spec] : jobs) {
    asked += Region(spec.block);
    due += check_answers(rig, id, spec);
  }
  Region ledger = tiling(rig.blocks("ledger WHERE axis = 0"));
  ledger += tiling(rig.blocks("ledger WHERE axis = 1"));
  EXPECT_EQ(due - ledger, Region()) << "is missing from the ledger";
  EXPECT_EQ(ledger - asked, Region()) << "is in the ledger, but in no job";
  EXPECT_EQ(ledger.possible() - simulation.searched, Region()) << "was never searched";
  // No work counts twice, except under jobs that ignore the ledger. `verify` checks that the units
  // of each lattice pass tile it.
  for (const char* axis : {"0", "1"}) {
    (void)tiling(rig.blocks(
        std::string("unit WHERE job_id IN (SELECT id FROM job WHERE witness_bits IS NULL) "
                    "AND pass_id IS NULL AND axis = ") +
        axis));
  }
  rig.store->read([&](Connection& db) {
    for (const Hit& factor : simulation.acknowledged) {
      EXPECT_TRUE(db.exists("SELECT 1 FROM factor WHERE exponent = ? AND divisor = ?",
                            factor.exponent, factor.divisor));
    }
  });
  EXPECT_EQ(rig.number("SELECT count(quarantine_reason) FROM workers"), 0);
  rig.expect_sound();
}

// Some time from now, changes the job's priority, or pauses or cancels it and later lets it go on.
void steer_later(Rig& rig, Simulation& simulation, Dice& dice, i64 job, const JobSpec& spec) {
  using Action = Steering::Action;
  static constexpr std::pair<Action, const char*> kActions[] = {
      {Action::kPause, "pause"},
      {Action::kCancel, "cancel"},
      {Action::kSetPriority, "new priority"}};
  simulation.as_operator(Seconds(dice.between(0, 60)), [&, job, spec] {
    const auto [action, name] = kActions[dice.between(0, 2)];
    const i64 leases = rig.number("SELECT count(*) FROM lease");
    if (rig.scheduler->steer({action, {{job}}, dice.between(-2, 2)}).empty()) return;
    if (rig.number("SELECT count(*) FROM lease") < leases)
      ++simulation.mishaps[name + std::string(" at work")];
    if (action == Action::kSetPriority) return;
    simulation.paused_jobs.erase(job);
    if (action == Action::kPause) simulation.paused_jobs.insert(job);
    simulation.as_operator(Seconds(dice.between(0, 90)), [&, job, spec] {
      if (dice.between(0, 1) == 0) {
        rig.submit(spec);
      } else {
        rig.steer(Action::kResume, {job});
        ++simulation.mishaps["resume"];
      }
      simulation.paused_jobs.erase(job);
    });
  });
}

std::map<std::string, int> simulate(u64 seed) {
  Dice dice(seed);
  const test::TempDir scratch;
  const double audit_rates[] = {0, 0.01, 0.01, 0.2};
  Rig rig({.audit_rate = audit_rates[dice.between(0, 3)], .unit_witnesses = 4, .seed = seed},
          seed % 100 == 0 ? scratch / "fleet.db" : Store::kInMemory);
  const int scale = dice.between(1, 4);
  Simulation simulation(rig, ~seed,
                        {.message = 3 * scale, .worker = 5 * scale, .coordinator = 2 * scale});
  std::vector<std::string> names;
  const auto add_worker = [&](const std::string& name, double speed, bool of_first_release) {
    simulation.add_worker({.name = name, .speed = speed, .of_first_release = of_first_release});
    names.push_back(name);
  };
  add_worker("slow", kSlowest, dice.between(0, 1) == 0);
  simulation.as_operator(Seconds(dice.edgy({0, 300})),
                         [&] { add_worker("fast", kSlowest * 1000, false); });
  for (int i = dice.between(1, 3); i > 0; --i) {
    const double speed = kSlowest * std::exp2(dice.between(1, 7));
    add_worker(std::to_string(i), speed, dice.between(0, 2) == 0);
  }
  for (int i = dice.between(0, 2); i > 0; --i) {
    simulation.as_operator(Seconds(dice.between(10, 80)), [&] {
      simulation.drain(names[dice.between(0, static_cast<int>(names.size()) - 1)]);
    });
  }

  std::map<i64, JobSpec> jobs;
  for (int i = dice.between(1, 4); i > 0; --i) {
    simulation.as_operator(Seconds(dice.between(0, 40)), [&, spec = random_job(dice)] {
      const i64 id = rig.submit(spec, dice.between(0, 1));
      simulation.paused_jobs.erase(id);
      jobs[id] = spec;
      for (int times = dice.between(0, 2); times > 0; --times)
        steer_later(rig, simulation, dice, id, spec);
    });
  }
  EXPECT_TRUE(simulation.finish(Seconds(20'000))) << "a job never finished";
  if (!testing::Test::HasFailure()) check_outcome(rig, simulation, jobs);
  simulation.mishaps["lapsed lease"] =
      static_cast<int>(rig.number("SELECT count(*) FROM event WHERE text LIKE '%lapsed%'"));
  return simulation.mishaps;
}

TEST(Simulation, EveryJobFinishesWithExactCoverage) {
  for (const Task& task : {kLongLevels[0], kLongLevels[1], kSweep}) remember_search(task);
  const u64 first = test_size("BYDIV_FIRST_SEED", 1);
  const u64 seeds = test_size("BYDIV_SEEDS", 200);
  std::map<std::string, int> mishaps;
  for (u64 seed = first; seed < first + seeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    for (const auto& [mishap, count] : simulate(seed)) mishaps[mishap] += count;
  }
  for (const auto& [mishap, count] : mishaps) std::cout << mishap << ": " << count << '\n';
  if (seeds < 100 || HasFailure()) return;
  for (const char* mishap :
       {"lost request", "lost reply", "doubled message", "late message", "worker crash",
        "long pause", "device fault", "coordinator crash", "failed write", "lapsed lease",
        "clock set", "pause at work", "resume", "cancel at work", "new priority at work",
        "drain at work", "drain while idle", "drain of a first release", "lattice unit"}) {
    EXPECT_GT(mishaps[mishap], 0) << mishap;
  }
}

}  // namespace
}  // namespace bydiv
