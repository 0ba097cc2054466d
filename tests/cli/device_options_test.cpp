// Which GPUs --device names, and what becomes of one that cannot be used.
#include "cli/options/device_options.h"

#include <gmock/gmock.h>
#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <sstream>

#include "common/base/errors.h"

namespace bydiv {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Cards : public testing::Test {
 protected:
  Cards() {
    spdlog::set_default_logger(std::make_shared<spdlog::logger>(
        "cards", std::make_shared<spdlog::sinks::ostream_sink_mt>(log_)));
  }
  ~Cards() override { spdlog::set_default_logger(earlier_logger_); }

  static GpuSurvey survey() {
    const auto gpu = Device::Kind::kGpu;
    return {{{gpu, 0, "GPU-5f3c9a1e-0000-4000-8000-00000000000a", "RTX 4090", "00000000:21:00.0"},
             {gpu, 1, "GPU-5f77b2d0-0000-4000-8000-00000000000b", "GTX 1080", "00000000:01:00.0"},
             {gpu, 2, "MIG-c0ffee00-0000-4000-8000-00000000000c", "A100 MIG 1g.5gb"}},
            ""};
  }

  static std::vector<int> selected(std::string_view wanted) {
    std::vector<int> ordinals;
    for (const Device& gpu : select_gpus(wanted, survey)) ordinals.push_back(gpu.ordinal);
    return ordinals;
  }

  // GPU 1 fails to open.
  static size_t count_opened(std::string_view wanted, bool cpu_will_do) {
    const EngineOptions options{.arithmetic = Arithmetic::kFp64, .threads = 1};
    const auto open_gpu = [](int ordinal, const EngineOptions& given) {
      if (ordinal == 1) throw DeviceError("it is too old");
      return make_cpu_engine(given);
    };
    return open_engines_with({select_gpus(wanted, survey), options, cpu_will_do}, open_gpu).size();
  }

  std::ostringstream log_;
  const std::shared_ptr<spdlog::logger> earlier_logger_ = spdlog::default_logger();
};

TEST_F(Cards, AreNamedByNumberOrByTheStartOfTheirUuid) {
  EXPECT_THAT(selected("gpu"), ElementsAre(0, 1, 2));
  EXPECT_THAT(selected("2, 0,0"), ElementsAre(0, 2));
  EXPECT_THAT(selected("GPU-5f77b2d0-0000-4000-8000-00000000000b"), ElementsAre(1));
  EXPECT_THAT(selected("gpu-5F3C,0,MIG-c0"), ElementsAre(0, 2));
  EXPECT_THAT(log_.str(), HasSubstr("leaves out GPU 1: GTX 1080 (GPU-5f77b2d0"));
}

TEST_F(Cards, AreListedWhenANameFitsNoneOrSeveral) {
  const auto list = AllOf(HasSubstr("GPU 0: RTX 4090"), HasSubstr("PCI bus 00000000:01:00.0"));
  EXPECT_THAT([] { selected("3"); }, ThrowsMessage<DeviceError>(list));
  EXPECT_THAT([] { selected("GPU-dead"); }, ThrowsMessage<DeviceError>(list));
  EXPECT_THAT([] { selected("GPU-5f"); }, ThrowsMessage<InputError>(list));
  for (const char* malformed : {"", "0,", "GPU-", "GPU-xyz", "0,cpu", "-1"}) {
    EXPECT_THROW(selected(malformed), InputError) << malformed;
  }
}

TEST_F(Cards, ThatHaveVanishedAreNamedAndTheOthersTaken) {
  EXPECT_THAT(selected("GPU-dead,GPU-5f3c"), ElementsAre(0));
  EXPECT_THAT(log_.str(), HasSubstr("no visible GPU has the UUID GPU-dead"));
}

TEST_F(Cards, ThatCannotBeOpenedAreNamedAndTheOthersUsed) {
  EXPECT_EQ(count_opened("gpu", false), 2U);
  EXPECT_THAT(log_.str(), AllOf(HasSubstr("using GPU 0"), HasSubstr("cannot use GPU 1: GTX 1080"),
                                HasSubstr("too old"), HasSubstr("using GPU 2")));
}

TEST_F(Cards, GiveWayToTheCpuOnlyUnderAuto) {
  EXPECT_THROW(count_opened("1", false), DeviceError);
  EXPECT_EQ(count_opened("1", true), 1U);
  EXPECT_THAT(log_.str(), HasSubstr("the CPU does the work"));
}

}  // namespace
}  // namespace bydiv
