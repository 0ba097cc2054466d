#include <gtest/gtest.h>

#include "kernels/arithmetic/real.h"
#include "kernels/engine.h"
#include "tests/kernels/reciprocal_errors.h"

namespace bydiv {
namespace {

TEST(GpuReciprocals, AreAsGoodAsTheBoundsAssume) {
  if (survey_gpus().gpus.empty()) GTEST_SKIP() << survey_gpus().why_none;
  const ReciprocalErrors errors = measure_reciprocal_errors();
  EXPECT_GT(errors.of_double, 0);
  EXPECT_LE(errors.of_double, kRoughReciprocalError);
  EXPECT_GT(errors.of_float, 0);
  EXPECT_LE(errors.of_float, 0x1p-22);
}

}  // namespace
}  // namespace bydiv
