#include <gmock/gmock.h>

#include "common/base/errors.h"
#include "kernels/arithmetic/real.h"
#include "tests/worker/self_test/planted_reciprocal.h"
#include "worker/self_test.h"

namespace bydiv {
namespace {

class GpuReciprocals : public testing::Test {
 protected:
  void SetUp() override {
    if (survey_gpus().gpus.empty()) GTEST_SKIP() << survey_gpus().why_none;
    gpu_ = make_gpu_engine(0, {.arithmetic = Arithmetic::kFp64});
  }

  void expect_failure(Arithmetic arithmetic, const ReciprocalSweep& sweep, const char* message) {
    EXPECT_THAT([&] { run_self_test(*gpu_, arithmetic, sweep); },
                testing::ThrowsMessage<DeviceError>(testing::HasSubstr(message)));
  }

  std::unique_ptr<SearchEngine> gpu_;
};

TEST_F(GpuReciprocals, AreAsGoodAsTheBoundsAssume) {
  const ReciprocalErrors errors = sweep_reciprocals(gpu_->device());
  EXPECT_GT(errors.of_double, 0);
  EXPECT_LE(errors.of_double, kRoughReciprocalError);
  EXPECT_GT(errors.of_float, 0);
  EXPECT_LE(errors.of_float, kFloatReciprocalError);
  EXPECT_NO_THROW(run_self_test(*gpu_, Arithmetic::kFp64));
}

TEST_F(GpuReciprocals, OneWrongEstimateFailsTheSelfTest) {
  expect_failure(Arithmetic::kFp64, sweep_with_a_wrong_double, "FP64 reciprocal");
  expect_failure(Arithmetic::kInteger, sweep_with_a_wrong_float, "FP32 reciprocal");
}

}  // namespace
}  // namespace bydiv
