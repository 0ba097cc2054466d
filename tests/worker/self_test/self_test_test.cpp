#include "worker/self_test.h"

#include <gmock/gmock.h>

#include "common/base/errors.h"

namespace bydiv {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(SelfTest, HoldsReciprocalsToTheBoundsOfTheArithmeticThatUsesThem) {
  const auto engine = make_cpu_engine({.arithmetic = Arithmetic::kFp64, .threads = 1});
  const auto run = [&](Arithmetic arithmetic, ReciprocalErrors errors) {
    run_self_test(*engine, arithmetic, [=](const Device&) { return errors; });
  };
  EXPECT_NO_THROW(run(Arithmetic::kFp64, {0x1p-19, 0x1p-22}));
  EXPECT_THAT(
      [&] {
        run(Arithmetic::kFp64, {0x1.01p-19, 0});
      },
      ThrowsMessage<DeviceError>(HasSubstr("FP64 reciprocal")));
  EXPECT_NO_THROW(run(Arithmetic::kInteger, {1, 0}));
  for (const Arithmetic arithmetic : {Arithmetic::kFp64, Arithmetic::kInteger}) {
    EXPECT_THAT(
        [&] {
          run(arithmetic, {0, 0x1.01p-22});
        },
        ThrowsMessage<DeviceError>(HasSubstr("FP32 reciprocal")));
  }
}

}  // namespace
}  // namespace bydiv
