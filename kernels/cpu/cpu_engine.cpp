#include <fmt/format.h>

#include <atomic>
#include <mutex>
#include <utility>

#include "common/base/threads.h"
#include "common/cost.h"
#include "kernels/cpu/host_modulus.h"
#include "kernels/cpu/lattice_sieve.h"
#include "kernels/cpu/tile_sieve.h"
#include "kernels/cpu/vector/vector_extension.h"
#include "kernels/host/sieving_engine.h"
#include "kernels/host/walk.h"
#include "kernels/sieve/tables.h"

namespace bydiv {
namespace {

// One thread's share of the engine: it takes a batch from sieve to hits.
class CpuLane {
 public:
  explicit CpuLane(const VectorExtension& vectors)
      : vectors_(vectors), sieve_(vectors.list_clear_bits), lattice_sieve_(vectors) {}

  // Returns the number of candidates tested.
  u64 search(const Task& task, std::span<const u64> exponents, const Batch& batch,
             std::vector<Hit>& hits) {
    const std::span<const u32> moduli = moduli_.up_to(batch.sieve_limit);
    std::optional<WalkPlan> walk;
    if (task.method == Method::kStepper) {
      walk.emplace(exponents, static_cast<u64>(batch.windows[0].first.low), task.witness_bits,
                   !task.block.form.has_k());
    }
    u64 tested = 0;
    const Window* current = nullptr;
    for (const Run& run : batch.runs) {
      const Window& window = batch.windows[run.window];
      if (std::exchange(current, &window) != &window) {
        sieve_.start_window(window, batch.wheel, moduli);
      }
      sieve_.start_run(run);
      const auto test_run = [&]<class Divisor>(const ProgressionOf<Divisor>& progression,
                                               const auto& test) {
        while (const auto survivors = sieve_.next_survivors()) {
          test(
              CandidatesOf<Divisor>{progression, batch.band, survivors->data(), survivors->size()});
          tested += survivors->size();
        }
      };
      if (batch.band.wide) {
        test_run(wide_progression_of(window, run, batch.wheel, task.witness_bits),
                 [&](const auto& candidates) { climb(candidates, window.exponent, hits); });
      } else {
        test_run(progression_of(window, run, batch.wheel, task.witness_bits),
                 [&](const Candidates& candidates) {
                   walk ? step(*walk, candidates, hits)
                        : climb(screened(candidates, vectors_.screen), window.exponent, hits);
                 });
      }
    }
    return tested;
  }

  void search(const lattice::TileBatch& batch, u32 tile_index, lattice::Catch& found) {
    const lattice::Ring& ring = batch.ring;
    const size_t places = batch.places.size();
    const lattice::Tile tile =
        tile_at(ring, batch.first_slope + tile_index / places, batch.places[tile_index % places]);
    if (!tile.meets_ring) return;
    const std::span<const u32> survivors = lattice_sieve_.survivors(ring, batch.tables, tile);
    found.candidates += survivors.size();
    const PointCandidates all{
        {batch.ladder, batch.band, survivors.data(), survivors.size()}, &ring, tile.corner};
    for (const u32 position : hits_among(screened(all, vectors_.screen_points))) {
      const lattice::Point point = moved(ring, tile.corner, PointCandidates::column_at(position),
                                         PointCandidates::row_at(position));
      found.divisors.push_back(norm_of(point, ring.shape.d));
    }
  }

 private:
  // The candidates that the vector ladders cannot rule out.
  template <class AnyCandidates>
  AnyCandidates screened(AnyCandidates candidates, size_t (*screen)(const AnyCandidates&, u32*)) {
    if (screen == nullptr) return candidates;
    close_.resize(std::max(close_.size(), candidates.count + Candidates::kSlack));
    candidates.count = screen(candidates, close_.data());
    candidates.positions = close_.data();
    if (candidates.count != 0) std::fill_n(&close_[candidates.count], Candidates::kSlack, 0);
    return candidates;
  }

  template <class AnyCandidates>
  std::span<const u32> hits_among(const AnyCandidates& candidates) {
    if (candidates.count == 0) return {};
    hit_.resize(std::max(hit_.size(), candidates.count));
    return std::span(hit_).first(test_portably(candidates, hit_.data()));
  }

  template <class Divisor>
  void climb(const CandidatesOf<Divisor>& candidates, u64 exponent, std::vector<Hit>& hits) {
    for (const u32 j : hits_among(candidates)) {
      hits.push_back({exponent, to_u256(divisor_at(candidates.progression, j))});
    }
  }

  static void step(const WalkPlan& plan, const Candidates& candidates, std::vector<Hit>& hits) {
    const Walk walk = plan.walk(plan.landings().data());
    for (const u32 j : std::span(candidates.positions, candidates.count)) {
      const u128 q = candidates.progression.first + candidates.progression.stride * j;
      step_residues<HostModulus>(walk, static_cast<u64>(q), [&](u64 exponent) {
        hits.push_back({exponent, q});
      });
    }
  }

  VectorExtension vectors_;
  SieveModuli moduli_;
  TileSieve sieve_;
  LatticeSieve lattice_sieve_;
  std::vector<u32> close_;
  std::vector<u32> hit_;
};

class CpuEngine final : public SievingEngine {
 public:
  CpuEngine(const EngineOptions& options, int threads, const VectorExtension& vectors)
      : SievingEngine(
            {Device::Kind::kCpu, 0, "cpu",
             fmt::format("CPU, {} thread{}, {}", threads, threads == 1 ? "" : "s", vectors.name)},
            options, threads),
        lanes_(threads, CpuLane(vectors)) {}

 private:
  // A task below this takes less time than starting a thread does.
  static constexpr double kCostWorthAThread = 1e5;

  [[nodiscard]] int threads_for(const Task& task) const {
    return static_cast<int>(std::clamp(cost(task.block, task.method) / kCostWorthAThread, 1.0,
                                       static_cast<double>(lanes_.size())));
  }

  // Timed on Zen 3.
  [[nodiscard]] SievePolicy policy_for(const Task& task, Arithmetic /*arithmetic*/) const override {
    const double k_total =
        task.method == Method::kStepper ? divisor_hull(task.block).size() / 2 : k_count(task.block);
    const int threads = threads_for(task);
    return {.max_limit = 1U << 20,
            .k_per_limit = 256,
            .limit_per_bit = 1,
            .max_run_length = kMaxProgressionLength,
            .max_roots = ~size_t{0},  // a lane holds those of one window at a time
            .max_runs = 1024,
            // A few batches a thread even out their ends.
            .max_k = threads == 1 ? 0x1p64 : std::max(k_total / (3 * threads), 64.0)};
  }

  Harvest harvest(const Task& task, std::span<const u64> exponents, Planner& planner) override {
    std::mutex mutex;
    Harvest result;
    on_threads(threads_for(task), [&](int lane) {
      std::unique_lock lock(mutex);
      while (const std::optional<Batch> batch = planner.next()) {
        lock.unlock();
        std::vector<Hit> hits;
        const u64 tested = lanes_[lane].search(task, exponents, *batch, hits);
        lock.lock();
        result.add(*batch, hits, tested);
      }
    });
    return result;
  }

  // A pattern costs a vector ladder's time for a few candidates, and a walker's strike that for a
  // third of one. So walkers repay only the scalar ladders. Timed on Zen 5.
  [[nodiscard]] lattice::Policy lattice_policy() const override {
    return {.max_tile_words = 16 << 10,
            .pattern_limit = 700,
            .pattern_period = 1 << 11,
            .fp64_limit_per_point = 0,
            .integer_limit_per_point = 1};
  }

  lattice::Catch search_tiles(const lattice::TileBatch& batch) override {
    constexpr u64 kWordsWorthAThread = 1 << 14;
    const u32 tiles = batch.tile_count();
    const u64 words = batch.ring.words();
    const auto threads = static_cast<int>(std::clamp<u64>(tiles * words / kWordsWorthAThread, 1,
                                                          std::min<u64>(lanes_.size(), tiles)));
    const auto at_once = static_cast<u32>(kWordsWorthAThread / words / 4 + 1);
    std::atomic<u32> next = 0;
    std::mutex mutex;
    lattice::Catch all;
    on_threads(threads, [&](int lane) {
      lattice::Catch found;
      for (u32 first = next.fetch_add(at_once); first < tiles; first = next.fetch_add(at_once)) {
        for (u32 tile = first; tile < std::min(first + at_once, tiles); ++tile) {
          lanes_[lane].search(batch, tile, found);
        }
      }
      const std::lock_guard lock(mutex);
      all.divisors.insert(all.divisors.end(), found.divisors.begin(), found.divisors.end());
      all.candidates += found.candidates;
    });
    return all;
  }

  std::vector<CpuLane> lanes_;
};

}  // namespace

std::unique_ptr<SearchEngine> make_cpu_engine(const EngineOptions& options) {
  auto engine =
      std::make_unique<CpuEngine>(options, options.threads > 0 ? options.threads : usable_cores(),
                                  best_vector_extension(options.widest_vectors));
  engine->choose_arithmetic();
  return engine;
}

}  // namespace bydiv
