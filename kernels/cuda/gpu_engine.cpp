#include "common/base/threads.h"
#include "kernels/cuda/lattice_pipeline.h"
#include "kernels/cuda/pipeline.h"
#include "kernels/host/sieving_engine.h"
#include "kernels/host/walk.h"

namespace bydiv {
namespace {

constexpr size_t kDefaultHitCapacity = 1 << 17;

class GpuEngine final : public SievingEngine {
 public:
  // Requires that select_gpu() has been called for `gpu`.
  GpuEngine(Device gpu, const EngineOptions& options)
      : SievingEngine(std::move(gpu), options, usable_cores()),
        geometry_(cuda::limits()),
        pipeline_(geometry_, hit_capacity(options)),
        lattice_pipeline_(cuda::limits(), hit_capacity(options)) {}

 private:
  static size_t hit_capacity(const EngineOptions& options) {
    return options.hit_capacity != 0 ? options.hit_capacity : kDefaultHitCapacity;
  }

  // Timed on an H200. Any deeper, the L2 cache's atomics cannot keep up with the ladder.
  [[nodiscard]] SievePolicy policy_for(const Task& /*task*/, Arithmetic arithmetic) const override {
    const u32 deepest = arithmetic == Arithmetic::kFp64 ? 1U << 25 : 1U << 26;
    return {.max_limit = std::min(deepest, 2 * geometry_.row_bits),
            .k_per_limit = 128,
            .limit_per_bit = 2,
            .max_run_length = geometry_.row_bits,
            .max_roots = size_t{1} << 26,
            .max_runs = size_t{1} << 18,
            .max_k = 0x1p64};
  }

  Harvest harvest(const Task& task, std::span<const u64> exponents, Planner& planner) override {
    cuda::select_gpu(device().ordinal);
    Harvest result;
    while (const std::optional<Batch> batch = planner.next()) {
      const auto [hits, candidates] =
          pipeline_.run(*batch, task.method == Method::kStepper ? stepper(task, exponents, *batch)
                                                                : ladder(task, *batch));
      result.add(*batch, hits, candidates);
    }
    return result;
  }

  [[nodiscard]] lattice::Policy lattice_policy() const override {
    return lattice_pipeline_.policy();
  }

  lattice::Catch search_tiles(const lattice::TileBatch& batch) override {
    cuda::select_gpu(device().ordinal);
    return lattice_pipeline_.run(batch);
  }

  [[nodiscard]] cuda::Pipeline::Test ladder(const Task& task, const Batch& batch) const {
    return
        [&](const cuda::Segment& segment, const cuda::Output& output, const cuda::Stream& stream) {
          cuda::launch_ladder(segment, batch.band, task.witness_bits, output,
                              geometry_.multiprocessors, stream);
        };
  }

  cuda::Pipeline::Test stepper(const Task& task, std::span<const u64> exponents,
                               const Batch& batch) {
    const WalkPlan plan(exponents, static_cast<u64>(batch.windows[0].first.low), task.witness_bits,
                        !task.block.form.has_k());
    landings_.upload(plan.landings(), pipeline_.upload_stream());
    return [this, &batch, walk = plan.walk(landings_.get())](const cuda::Segment& segment,
                                                             const cuda::Output& output,
                                                             const cuda::Stream& stream) {
      cuda::launch_stepper(segment, batch.band, walk, output, geometry_.multiprocessors, stream);
    };
  }

  cuda::Geometry geometry_;
  cuda::Pipeline pipeline_;
  cuda::LatticePipeline lattice_pipeline_;
  cuda::DeviceBuffer<Landing> landings_;
};

}  // namespace

std::unique_ptr<SearchEngine> make_gpu_engine(int ordinal, const EngineOptions& options) {
  auto engine = std::make_unique<GpuEngine>(cuda::open_gpu(ordinal, options), options);
  engine->choose_arithmetic();
  return engine;
}

}  // namespace bydiv
