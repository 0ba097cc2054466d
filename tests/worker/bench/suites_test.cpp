#include <gmock/gmock.h>

#include <cmath>

#include "common/base/errors.h"
#include "kernels/auxiliary/processor.h"
#include "worker/bench/bench.h"

namespace bydiv::bench {
namespace {

using auxiliary::Kernel;
using auxiliary::Processor;
using testing::HasSubstr;
using testing::ThrowsMessage;

// The host's processor, with a hook that can damage what a kernel has written.
class MeddlingProcessor final : public Processor {
 public:
  using Runner = std::function<double(Processor& host, const Kernel&)>;

  explicit MeddlingProcessor(Runner runner, Traits traits = {})
      : runner_(std::move(runner)), traits_(std::move(traits)) {}

  [[nodiscard]] Traits traits() const override { return traits_; }
  std::shared_ptr<void> allocate(size_t bytes) override { return host_->allocate(bytes); }
  void fill(void* to, u8 byte, size_t bytes) override { host_->fill(to, byte, bytes); }
  void write(void* to, const void* from, size_t bytes) override { host_->write(to, from, bytes); }
  void read(void* to, const void* from, size_t bytes) override { host_->read(to, from, bytes); }
  double copy(void* to, const void* from, size_t bytes, int /*repeats*/) override {
    return host_->copy(to, from, bytes, 1);
  }
  double run(const Kernel& kernel, int /*repeats*/) override { return runner_(*host_, kernel); }

 private:
  std::unique_ptr<Processor> host_ = auxiliary::make_host_processor();
  Runner runner_;
  Traits traits_;
};

// The CPU engine, with its findings altered.
class MeddlingEngine final : public SearchEngine {
 public:
  explicit MeddlingEngine(std::function<void(Findings&)> alter) : alter_(std::move(alter)) {}

  [[nodiscard]] const Device& device() const override { return cpu_->device(); }
  [[nodiscard]] Arithmetic arithmetic() const override { return cpu_->arithmetic(); }
  double speed(Arithmetic arithmetic) override { return cpu_->speed(arithmetic); }
  Findings search(const Task& task, Arithmetic arithmetic) override {
    Findings findings = cpu_->search(task, arithmetic);
    alter_(findings);
    return findings;
  }

 private:
  std::unique_ptr<SearchEngine> cpu_ = make_cpu_engine({.threads = 1});
  std::function<void(Findings&)> alter_;
};

BenchmarkReport run_quickly(const std::string& suite, Processor& processor) {
  return run_suites(select_suites({suite}), {.quick = true}, *make_cpu_engine({.threads = 1}),
                    processor);
}

void expect_sound_report(const BenchmarkReport& report, const std::string& suite) {
  EXPECT_THAT(report.figures, testing::Contains(testing::Field(&Figure::metric, "rate")));
  EXPECT_THAT(report.conclusions, testing::Not(testing::IsEmpty()));
  for (const Figure& figure : report.figures) {
    EXPECT_EQ(figure.suite, suite);
    EXPECT_TRUE(std::isfinite(figure.value)) << figure.workload << " " << figure.metric;
  }
}

class EverySuite : public testing::TestWithParam<const char*> {};

// The host poses as a small GPU, so that the rows that only a GPU gets are covered too.
TEST_P(EverySuite, VerifiesOnTheHost) {
  MeddlingProcessor host([](Processor& real, const Kernel& kernel) { return real.run(kernel, 1); },
                         {true, 1, ""});
  expect_sound_report(run_quickly(GetParam(), host), GetParam());
}

TEST_P(EverySuite, VerifiesOnAGpu) {
  const GpuSurvey survey = survey_gpus();
  if (survey.gpus.empty()) GTEST_SKIP() << survey.why_none;
  expect_sound_report(
      run_suites(select_suites({GetParam()}), {.quick = true}, *make_gpu_engine(0, {})),
      GetParam());
}

TEST_P(EverySuite, FailsIfKernelsDoNothing) {
  MeddlingProcessor idle([](Processor&, const Kernel&) { return 1.0; }, {true, 1, ""});
  EXPECT_THAT([&] { run_quickly(GetParam(), idle); },
              ThrowsMessage<DeviceError>(HasSubstr("wrong result")));
}

INSTANTIATE_TEST_SUITE_P(Bench, EverySuite,
                         testing::Values("search", "mulmod", "batch-add", "vector-add", "approx",
                                         "conditional"));

// Runs the suite with `damage` done after each run of the kernel type Body.
template <class Body>
void expect_failure(const std::string& suite, const std::string& variant,
                    void (*damage)(const Body&)) {
  MeddlingProcessor faulty([&](Processor& host, const Kernel& kernel) {
    const double seconds = host.run(kernel, 1);
    if (const Body* body = std::get_if<Body>(&kernel)) damage(*body);
    return seconds;
  });
  EXPECT_THAT([&] { run_quickly(suite, faulty); },
              ThrowsMessage<DeviceError>(HasSubstr(", " + variant + ")")));
}

TEST(WrongResult, OneBadElementOfOneVariantFailsTheRun) {
  using namespace auxiliary;
  expect_failure<VectorAdd<Float2>>("vector-add", "float2", [](const auto& kernel) {
    if (kernel.length > 10'000) kernel.sum[kernel.length - 1] += 1;
  });
  expect_failure<VectorAdd<Float4>>("vector-add", "float4", [](const auto& kernel) {
    if (kernel.length % 4 != 0) kernel.sum[kernel.length] = 0;  // past the end
  });
  expect_failure<BatchAdd<AddForm::kShared>>("batch-add", "shared", [](const auto& kernel) {
    kernel.differences[kernel.length - 1].y.limbs[3] ^= 1;
  });
  expect_failure<ConditionalStore<StoreStyle::kTernary>>(
      "conditional", "ternary", [](const auto& kernel) { kernel.values[777] = -1; });
  expect_failure<DifferenceKernel<PowerMethod::kPade>>("approx", "pade", [](const auto& kernel) {
    if (kernel.rounds > 1) kernel.sums[9] ^= 1;  // only in the timed form
  });
}

TEST(WrongResult, AnEngineThatMissesOrInventsAHitFailsTheRun) {
  MeddlingEngine missing([](Findings& findings) { findings.witnesses.pop_back(); });
  EXPECT_THROW((void)run_suites(select_suites({"search"}), {.quick = true}, missing), DeviceError);

  MeddlingEngine inventing([calls = 0](Findings& findings) mutable {
    // The first call is the small one that brute force repeats.
    if (calls++ > 0) findings.factors.push_back({140'000'041, (u128{1} << 75) + 1});
  });
  EXPECT_THAT([&] { (void)run_suites(select_suites({"search"}), {.quick = true}, inventing); },
              ThrowsMessage<DeviceError>(HasSubstr("for M140000041")));
}

TEST(Bench, WarnsOfADebugBuild) {
  MeddlingProcessor debug([](Processor& host, const Kernel& kernel) { return host.run(kernel, 1); },
                          {.driver = "", .device_debug = true});
  testing::internal::CaptureStdout();
  EXPECT_TRUE(run_quickly("vector-add", debug).device_debug);
  EXPECT_THAT(testing::internal::GetCapturedStdout(), HasSubstr("nvcc -G"));
}

TEST(Bench, RefusesAnUnknownSuite) {
  EXPECT_THROW((void)select_suites({"search", "nope"}), InputError);
  EXPECT_EQ(select_suites({}).size(), all_suites().size());
}

}  // namespace
}  // namespace bydiv::bench
