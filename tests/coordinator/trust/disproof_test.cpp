// A true factor in a range that was recorded without it, whichever came first.
#include "coordinator/trust/disproof.h"

#include <gmock/gmock.h>

#include "coordinator/ledger/ledger.h"
#include "coordinator/ledger/written_results.h"
#include "coordinator/store/history.h"
#include "coordinator/trust/verify.h"
#include "tests/support/rig.h"

namespace bydiv {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

const Hit kHidden{350377, 348318885503};  // of 39 bits

Block levels_of(u64 exponent, int low, int high) {
  return {Exponents::one(exponent), Range::bits(low, high)};
}

// Finds everything but one factor.
Searcher hiding(const Hit& factor) {
  return [factor](const Task& task) {
    Findings found = search_honestly(task);
    std::erase(found.factors, factor);
    return found;
  };
}

class Disproved : public testing::Test {
 protected:
  void import_factors(const std::vector<Hit>& factors, Form form = {}) {
    rig_.scheduler->change([&](Transaction& tx) {
      enter_factors(tx, factors, {.found_at = tx.now, .worker = "imported", .form = form});
    });
  }

  void import_range(const Block& range, const std::vector<u256>& factors = {}) {
    rig_.store->write([&](Connection& db) {
      ASSERT_EQ(accept_imported_factors(db, range, factors), std::nullopt);
      add_coverage(db, range, Source::kImported);
    });
  }

  std::vector<std::string> alarms() {
    std::vector<std::string> texts;
    for (const Alarm& alarm :
         rig_.store->read([](Connection& db) { return standing_alarms(db, 1000); })) {
      texts.push_back(alarm.kind + ": " + alarm.subject + ": " + alarm.cause);
    }
    return texts;
  }

  // An honest device must then find the factor's whole range waiting for it.
  void expect_convicted(i64 job, const Hit& factor) {
    EXPECT_THAT(rig_.quarantine_reason("faulty"), HasSubstr("missed"));
    EXPECT_THAT(alarms(), Contains(StartsWith("contradiction")));
    EXPECT_EQ(rig_.status(job).job.state, JobState::kActive);
    rig_.expect_sound();
    rig_.drain({rig_.enroll("honest", 1e9)});
    EXPECT_EQ(rig_.status(job).job.state, JobState::kDone);
    EXPECT_THAT(rig_.factors(job), Contains(factor));
    EXPECT_EQ(
        rig_.number(
            "SELECT count(*) FROM unit JOIN device ON device.id = device_id WHERE uuid = 'faulty'"),
        0);
    EXPECT_EQ(rig_.quarantine_reason("honest"), "");
    rig_.expect_sound();
  }

  Rig rig_{{.audit_rate = 0}};
  const Block level_ = levels_of(kHidden.exponent, 30, 40);
  const JobSpec job_{.block = level_, .method = Method::kLadder};
  const i64 faulty_ = rig_.enroll("faulty", 1e9);
};

TEST_F(Disproved, AFinishedUnitByAnImportEvenIfItsDeviceWasShownGood) {
  const i64 job = rig_.submit(job_);
  rig_.work(faulty_, hiding(kHidden));
  rig_.store->write([](Connection& db) { db.run("UPDATE device SET good_unit = 1, proven = 1"); });
  import_factors({kHidden});
  expect_convicted(job, kHidden);
}

TEST_F(Disproved, AUnitOnTheOtherAxisByASearch) {
  const i64 job = rig_.submit({.block = {level_.exponents, {Range::Axis::kK, {400'000, 600'000}}},
                               .method = Method::kLadder});
  rig_.work(faulty_, hiding(kHidden));
  rig_.submit({.block = levels_of(kHidden.exponent, 38, 39), .witness_bits = 8});
  rig_.work(rig_.enroll("honest", 1e9));
  expect_convicted(job, kHidden);
}

TEST_F(Disproved, TheSearchedPartOfAnOpenLeaseByTheFactorOfALapsedOne) {
  const i64 job = rig_.submit(job_);
  const i64 slow = rig_.enroll("honest", 1e9);
  const Offer lapsed = rig_.lease(slow);
  rig_.pass(Seconds(100));
  const Offer open = rig_.lease(faulty_);
  rig_.scheduler->report(Rig::report_of(faulty_, open, kHidden.divisor + 1, hiding(kHidden)));
  rig_.scheduler->report(Rig::report_of(slow, lapsed));
  expect_convicted(job, kHidden);
}

TEST_F(Disproved, ACompositeBlockByTheFactorOfAPrimeExponent) {
  const i64 job = rig_.submit({{{{100, 120}}, Range::bits(11, 13), Form::kComposite}});
  while (rig_.work(faulty_, hiding({113, 3391}))) {
  }
  import_factors({{113, 3391}});
  expect_convicted(job, {113, 3391});
}

TEST_F(Disproved, ABandByAFactorThatWasKnownBefore) {
  import_factors({{113, 3391}});
  const i64 job = rig_.submit({{{{100, 120}}, Range::bits(11, 24), Form::kComposite}});
  EXPECT_THROW(rig_.work(rig_.enroll("faulty", 1e5), hiding({113, 3391})), Refused);
  expect_convicted(job, {113, 3391});
}

TEST_F(Disproved, ButNoUnitThatReportedAFactorWhoseRowWasLost) {
  rig_.submit(job_);
  rig_.work(faulty_);
  import_factors({kHidden});
  rig_.store->write(
      [](Connection& db) { db.run("DELETE FROM factor WHERE divisor = ?", kHidden.divisor); });
  import_factors({kHidden});
  EXPECT_THAT(alarms(), ElementsAre());
  EXPECT_EQ(rig_.quarantine_reason("faulty"), "");
}

TEST_F(Disproved, AnImportLosesAllThatIsJoinedToTheFactorAndNoMore) {
  for (const u64 exponent : {109, 113, 127}) import_range(levels_of(exponent, 1, 24));
  import_range(levels_of(113, 26, 29));
  // The search cuts the imported record in two, and the factor is in the lower part.
  rig_.submit({.block = levels_of(113, 18, 20), .witness_bits = 3});
  rig_.drain({faulty_});
  import_factors({{113, 3391}});

  Region left(levels_of(109, 1, 24));
  left += Region(levels_of(127, 1, 24));
  left += Region(levels_of(113, 26, 29));
  EXPECT_EQ(tiling(rig_.blocks("ledger WHERE imported")), left);
  EXPECT_EQ(tiling(rig_.blocks("ledger WHERE NOT imported")), Region(levels_of(113, 18, 20)));
  EXPECT_EQ(rig_.quarantine_reason("faulty"), "");
  rig_.expect_sound();
}

TEST_F(Disproved, EachOfManyImportsByOneBatchInAnyOrder) {
  const Block sweep{{{1000, 20'000}}, Range::bits(1, 22)};
  std::vector<Hit> factors = search_honestly({sweep}).factors;
  Region sound;
  int depth = 0;
  for (const u64 exponent : list_exponents(sweep)) {
    const Block range = levels_of(exponent, 1, 16 + ++depth % 7);
    import_range(range);
    if (findings_in(range, {factors, {}}).factors.empty()) sound += Region(range);
  }
  std::ranges::reverse(factors);
  import_factors(factors);
  EXPECT_EQ(tiling(rig_.blocks("ledger")), sound);
  ASSERT_EQ(alarms().size(), 101U);
  EXPECT_THAT(alarms().back(), HasSubstr("more ranges"));
  rig_.expect_sound();
}

TEST_F(Disproved, VerifySeesAFactorThatAnImportedRangeCameWithout) {
  import_factors({{113, 3391}});
  import_range(levels_of(113, 1, 16), {3391});
  rig_.expect_sound();
  rig_.store->write([](Connection& db) {
    insert_factors(db, {{{113, 23279}}}, {Seconds(0), "other"});
  });
  EXPECT_THAT(verify_store(*rig_.store).problems,
              ElementsAre(HasSubstr("without the factor 23279")));
}

TEST_F(Disproved, AnyQuarantineNamesTheResultLinesThatRestOnItsWork) {
  rig_.submit(job_);
  rig_.drain({faulty_});
  rig_.store->write([&](Connection& db) {
    record_written(db, rig_.now, levels_of(kHidden.exponent, 39, 41), "results.json.txt");
    record_written(db, rig_.now, levels_of(kHidden.exponent, 40, 41), "too deep");
    record_written(db, rig_.now, levels_of(350381, 30, 40), "another exponent");
    record_written(db, rig_.now, {{{1000, 1'000'000}}, Range::bits(1, 35)}, "export");
  });
  EXPECT_THROW(rig_.scheduler->report({.session = faulty_, .findings = {{{11, 25}}, {}}}), Refused);
  EXPECT_THAT(alarms(),
              ElementsAre(StartsWith("withdrawn result: M350377, bits 39:41: what was written "
                                     "for it to results.json.txt on 2027-01-15 08:00:00 UTC"),
                          StartsWith("withdrawn result: M350377, bits 1:35")));
}

}  // namespace
}  // namespace bydiv
