#include "coordinator/trust/verify.h"

#include <gmock/gmock.h>

#include <fstream>

#include "coordinator/ledger/ledger.h"
#include "tests/support/rig.h"

namespace bydiv {
namespace {

// A job that is done, one that is under way, and an import.
void fill_database(Rig& rig) {
  rig.submit({{Exponents::one(138336113), Range::bits(1, 46)}});
  const i64 session = rig.enroll("gpu", 2e3);
  rig.drain({session});
  rig.submit({{Exponents::one(350377), Range::bits(30, 40)}});
  const Offer offer = rig.lease(session);
  rig.scheduler->report(Rig::report_of(session, offer, u256{1} << 32));
  rig.store->write([](Connection& db) {
    add_coverage(db, {Exponents::one(86000063), Range::bits(60, 70)}, Source::kImported);
  });
}

struct Tampering {
  const char* name;
  const char* sql;
  const char* problem;
};

constexpr Tampering kTamperings[] = {
    {"a false factor", "UPDATE factor SET divisor = divisor + 8 WHERE divisor = 830016679",
     "does not divide"},
    {"a wrong k", "UPDATE factor SET k = k + 1", "its k"},
    {"a factor removed", "DELETE FROM factor WHERE divisor = 830016679", "it stored 2 factors"},
    {"a factor removed with its count", "DELETE FROM factor; DELETE FROM batch",
     "reported 2 factors"},
    {"a factor hidden", "DELETE FROM batch", "batch 1 is missing"},
    {"coverage widened",
     "UPDATE ledger SET range_last = 2 * range_last + 1, bits_high = 47 WHERE exponent_first = "
     "138336113",
     "no unit on record searched M138336113, bits 46:47"},
    {"coverage moved",
     "UPDATE ledger SET exponent_first = 138336139, exponent_last = 138336139 WHERE exponent_first "
     "= 138336113",
     "neither in the ledger"},
    {"only the view changed", "UPDATE ledger SET bits_high = 80", "summary does not fit"},
    {"coverage removed", "DELETE FROM ledger WHERE exponent_first = 138336113",
     "neither in the ledger"},
    {"coverage doubled",
     "INSERT INTO ledger SELECT NULL, scale, imported, listed_count, bits_low, bits_high, "
     "form, axis, exponent_first, exponent_last, selection, range_first, range_last, listed "
     "FROM ledger",
     "overlaps"},
    {"an import passed off as searched", "UPDATE ledger SET imported = 0",
     "no unit on record searched M86000063"},
    {"a malformed row", "UPDATE ledger SET exponent_last = 1", "malformed"},
    {"a unit widened", "UPDATE unit SET range_last = range_last + 1",
     "changed since it was stored"},
    {"evidence emptied", "UPDATE unit SET kept = x'0000'", "changed since it was stored"},
    {"evidence damaged", "UPDATE unit SET kept = x'ff'", "damaged"},
    {"a unit removed", "DELETE FROM unit WHERE id = 1", "no unit on record"},
    {"a job declared done", "UPDATE job SET state = 1", "neither in the ledger"},
    {"a job's rest dropped", "DELETE FROM piece", "neither in the ledger"},
    {"a count of witnesses changed", "UPDATE job SET witness_count = witness_count + 1",
     "count of witnesses"},
    {"a count of factors changed", "UPDATE job SET factor_count = 0", "count of factors"},
    {"a job with its own witness level declared done", "UPDATE job SET state = 1, witness_bits = 9",
     "neither in the ledger"},
    {"a view replaced", "DROP VIEW factors; CREATE VIEW factors AS SELECT 1",
     "'factors' is missing or"},
    {"a table dropped", "DROP TABLE unit", "no such table"},
};

TEST(Verify, CountsWhatASoundDatabaseHolds) {
  const test::TempDir scratch;
  Rig rig({}, scratch / "a.db");
  fill_database(rig);
  const VerifyReport report = verify_database(scratch / "a.db");
  EXPECT_THAT(report.problems, testing::IsEmpty());
  EXPECT_EQ(report.factors, 2U);
  EXPECT_EQ(report.units, rig.number("SELECT count(*) FROM unit"));
  EXPECT_GT(report.witnesses, 20 * report.units);
  EXPECT_EQ(report.searched_ranges, 2U);
  EXPECT_EQ(report.imported_ranges, 1U);
  EXPECT_THROW((void)verify_database(scratch / "missing.db"), InputError);
}

TEST(Verify, FindsEveryKindOfTampering) {
  for (const Tampering& tampering : kTamperings) {
    Rig rig;
    fill_database(rig);
    rig.store->write([&](Connection& db) { db.run_script(tampering.sql); });
    EXPECT_THAT(verify_store(*rig.store).problems,
                testing::Contains(testing::HasSubstr(tampering.problem)))
        << tampering.name;
  }
}

TEST(Verify, FindsADamagedFile) {
  const test::TempDir scratch;
  {
    Rig rig({}, scratch / "a.db");
    fill_database(rig);
  }
  std::fstream file(scratch / "a.db", std::ios::in | std::ios::out | std::ios::binary);
  file.seekp(4096) << std::string(4096, '\x55') << std::flush;
  EXPECT_GT(verify_database(scratch / "a.db").problem_count, 0U);
}

// Anyone can compute a seal. What a forger cannot do without the search is find the witnesses.
template <class Edit>
void forge_units(Rig& rig, const Edit& edit) {
  rig.store->write([&](Connection& db) {
    for (const i64 id : db.column<i64>("SELECT id FROM unit")) {
      Unit unit = load_unit(db, id);
      edit(unit);
      db.run("DELETE FROM unit WHERE id = ?", id);
      insert_unit(db, unit, rig.now);
    }
  });
}

TEST(Verify, FindsForgedEvidenceUnderAGoodSeal) {
  const std::pair<void (*)(Unit&), const char*> forgeries[] = {
      {[](Unit& unit) { unit.kept.clear(); }, "keeps 0 witnesses"},
      {[](Unit& unit) { unit.kept.back().divisor -= 8 * 138336113; }, "is not"}};
  for (const auto& [edit, problem] : forgeries) {
    Rig rig;
    fill_database(rig);
    forge_units(rig, edit);
    EXPECT_THAT(verify_store(*rig.store).problems, testing::Contains(testing::HasSubstr(problem)));
  }
}

TEST(Verify, SamplesMatchANewSearchUnlessAWitnessIsMissing) {
  Rig rig;
  fill_database(rig);
  rig.submit({{{{1000, 3000}}, Range::bits(1, 24)}}, 1);
  rig.submit({{{{300, 340}}, Range::bits(1, 16), Form::kComposite}}, 1);
  rig.drain({rig.enroll("other", 1e5)});
  const auto count_mismatches = [&](double sample_cost) {
    const VerifyReport report = verify_store(*rig.store, {60, sample_cost});
    EXPECT_THAT(report.problems, testing::IsEmpty());
    EXPECT_EQ(report.samples.size(), 60U);
    return std::ranges::count_if(report.samples, [](const Sample& sample) {
      return search_honestly(sample.task) != sample.recorded;
    });
  };
  EXPECT_EQ(count_mismatches(3e4), 0);
  EXPECT_EQ(count_mismatches(1e9), 0);
  forge_units(rig, [](Unit& unit) {
    if (!unit.kept.empty()) unit.kept.pop_back();
  });
  EXPECT_GT(count_mismatches(1e9), 0);
}

}  // namespace
}  // namespace bydiv
