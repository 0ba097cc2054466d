// Launches against the limits of every architecture, and the rests of --gpu-load. No GPU is needed.
#include "kernels/cuda/device/limits.h"

#include <gmock/gmock.h>

#include "common/base/errors.h"
#include "kernels/cuda/device/duty_cycle.h"
#include "kernels/cuda/pipeline.h"

namespace bydiv::cuda {
namespace {

constexpr Limits kH200{90, 132, 2048, 228 << 10, 227 << 10, 60 << 20};

TEST(Limits, LeaveRoomForATileBesideTheLadderOnEveryArchitecture) {
  for (const Limits& limits : known_architectures()) {
    SCOPED_TRACE(limits.architecture);
    const Geometry geometry(limits);
    EXPECT_LE(geometry.tile_bits / 8 + Geometry::kReservedSharedBytes,
              limits.shared_bytes_per_multiprocessor);
    EXPECT_NO_THROW(check_fits(limits, {1, 256, geometry.tile_bits / 8}, 1024, "sieving"));
    EXPECT_EQ(geometry.tile_bits % 1024, 0U);
    EXPECT_LE(geometry.tile_bits, geometry.row_bits);
    EXPECT_LE(geometry.row_bits / 8, limits.l2_bytes);
    EXPECT_LE(geometry.row_bits, geometry.segment_bits);
  }
}

TEST(Limits, OfTuringRefuseHoppersTile) {
  const Grid tile{1, 256, Geometry(kH200).tile_bits / 8};
  EXPECT_NO_THROW(check_fits(kH200, tile, 64, "sieving"));
  const Limits forced = lowered_to(kH200, "sm_75");
  EXPECT_EQ(forced.multiprocessors, kH200.multiprocessors);
  EXPECT_THAT([&] { check_fits(forced, tile, 64, "sieving"); },
              testing::ThrowsMessage<DeviceError>(testing::HasSubstr("sm_75 allows")));
  EXPECT_NO_THROW(check_fits(forced, {1, 1024, 1 << 16}, 0, "sieving"));
  EXPECT_THROW(check_fits(forced, {1, 1024, 1 << 16}, 1, "sieving"), DeviceError);
  EXPECT_THROW(check_fits(forced, {1, 1025}, 0, "sieving"), DeviceError);
}

TEST(Limits, AreNeverRaised) {
  EXPECT_EQ(lowered_to(known_architectures().front(), "sm_90").shared_bytes_per_block, 64U << 10);
  EXPECT_THROW((void)lowered_to(kH200, "turing"), InputError);
}

TEST(DutyCycle, KeepsTheLoadThoughEverySleepRunsOver) {
  for (const int percent : {1, 30, 90}) {
    DutyCycle cycle;
    Seconds busy{};
    Seconds resting{};
    for (int kernel = 0; kernel < 10'000; ++kernel) {
      const Seconds took(kernel % 3 == 0 ? 2e-3 : 2e-5);
      const Seconds asked = cycle.rest_after(took, percent);
      const Seconds slept = asked + Seconds(asked.count() > 0 ? 1e-4 : 0);
      cycle.rested(slept);
      busy += took;
      resting += slept;
    }
    EXPECT_NEAR(100 * busy / (busy + resting), percent, 0.01);
  }
}

}  // namespace
}  // namespace bydiv::cuda
