// Leases, evidence and `verify` for wide divisors and for each form of number.
#include <gmock/gmock.h>

#include "coordinator/trust/verify.h"
#include "tests/support/rig.h"

namespace bydiv {
namespace {

struct FormCase {
  const char* name;
  Block block;
  std::vector<Hit> factors = {};
};

void PrintTo(const FormCase& form, std::ostream* out) { *out << form.name; }

class EachForm : public testing::TestWithParam<FormCase> {};

constexpr double kQuickDevice = 1e9;  // it gets the whole block as one unit

TEST_P(EachForm, AWorkerThatSkipsHalfIsCaughtInItsFirstUnit) {
  const Block& block = GetParam().block;
  Rig rig;
  const i64 job = rig.submit({block});
  const auto first_half = [](Task task) {
    Interval<u256>& span = task.block.range.span;
    span.last = span.first + (span.last - span.first) / 2;
    return search_honestly(task);
  };
  EXPECT_THROW(rig.work(rig.enroll("cheater", kQuickDevice, 0, Abilities::all()), first_half),
               Refused);
  EXPECT_THAT(rig.quarantine_reason("cheater"), testing::HasSubstr("witnesses where"));
  EXPECT_THAT(rig.blocks("ledger"), testing::IsEmpty());

  rig.drain({rig.enroll("honest", kQuickDevice, 0, Abilities::all())});
  EXPECT_EQ(rig.quarantine_reason("honest"), "");
  EXPECT_THAT(rig.blocks("ledger"), testing::ElementsAre(block));
  EXPECT_EQ(rig.factors(job), GetParam().factors);
  rig.expect_sound();
}

Block some_k(Form form, u64 exponent, const u256& first, u64 count) {
  return {Exponents::one(exponent), {Range::Axis::kK, {first, first + count}}, form};
}

INSTANTIATE_TEST_SUITE_P(
    Trust, EachForm,
    testing::Values(
        FormCase{"WideMersenne", some_k(Form::kMersenne, 1009, u256{1} << 230, 1'000'000)},
        FormCase{"Wagstaff", some_k(Form::kWagstaff, 281, 1, 1'000'000), {{281, 563}}},
        FormCase{"DoubleMersenne", some_k(Form::kDoubleMersenne, 127, 1, 600'000)},
        FormCase{"Fermat", some_k(Form::kFermat, 39, 1, 1'000'000), {{39, 2748779069441}}}),
    testing::PrintToStringParamName());

TEST(OtherForms, AFactorThatComesAfterItsLeaseHasEndedIsKeptInItsForm) {
  Rig rig;
  const i64 job = rig.submit({some_k(Form::kFermat, 7, 1, 9)});
  const i64 session = rig.enroll("late", kQuickDevice, 0, Abilities::all());
  const Report report = Rig::report_of(session, rig.lease(session));
  rig.steer(Steering::Action::kCancel, {job});
  (void)rig.scheduler->report(report);
  EXPECT_EQ(rig.quarantine_reason("late"), "");
  EXPECT_EQ(rig.number("SELECT factor FROM all_factors WHERE number = 'F5'"), 641);
  rig.expect_sound();
}

TEST(OtherForms, AMersenneFactorIsFalseForAWagstaffNumber) {
  Rig rig;
  rig.submit({some_k(Form::kWagstaff, 29, 1, 9)});
  const auto mersenne = [](Task task) {
    task.block.form = Form::kMersenne;
    return search_honestly(task);
  };
  EXPECT_THROW(rig.work(rig.enroll("confused", kQuickDevice, 0, Abilities::all()), mersenne),
               Refused);
  EXPECT_THAT(rig.quarantine_reason("confused"), testing::HasSubstr("false factor 233 of W29"));
}

TEST(OtherForms, VerifyFindsAFactorThatIsFiledUnderAnotherNumber) {
  for (const char* damage : {"UPDATE factor SET form = 2", "UPDATE factor SET exponent = 8",
                             "UPDATE fermat_index SET m = 6", "DELETE FROM fermat_index"}) {
    Rig rig;
    rig.submit({some_k(Form::kFermat, 7, 1, 9)});
    rig.drain({rig.enroll("honest", kQuickDevice, 0, Abilities::all())});
    rig.store->write([&](Connection& db) { db.run(damage); });
    EXPECT_THAT(verify_store(*rig.store, {}).problems,
                testing::Contains(testing::HasSubstr("factor 641")))
        << damage;
  }
}

TEST(Trust, ADeviceWhoseHostRefusedAResultIsQuarantinedAndItsWorkIsRedone) {
  Rig rig;
  rig.submit({{Exponents::one(350377), Range::bits(1, 43)}});
  const i64 session = rig.enroll("faulty", 4e3);
  ASSERT_TRUE(rig.work(session));
  ASSERT_THAT(rig.blocks("ledger"), testing::SizeIs(1));
  Report report;
  report.session = session;
  report.lease = rig.lease(session).lease;
  report.ending = Report::Ending::kMiscomputed;
  report.error = "a wrong residue";
  EXPECT_THROW((void)rig.scheduler->report(report), Refused);
  EXPECT_THAT(rig.quarantine_reason("faulty"), testing::HasSubstr("a wrong residue"));
  EXPECT_THAT(rig.blocks("ledger"), testing::IsEmpty());
}

}  // namespace
}  // namespace bydiv
