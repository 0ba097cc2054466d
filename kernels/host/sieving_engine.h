// What the CPU and GPU engines share: a task is planned into batches, the device sieves and tests
// them, and the host sorts the hits.
#pragma once

#include <map>

#include "kernels/engine.h"
#include "kernels/lattice/ring_plan.h"
#include "kernels/sieve/planner.h"

namespace bydiv {

class SievingEngine : public SearchEngine {
 public:
  [[nodiscard]] const Device& device() const final { return device_; }
  [[nodiscard]] Abilities abilities() const final { return Abilities::all(); }
  [[nodiscard]] Arithmetic arithmetic() const final { return arithmetic_; }
  [[nodiscard]] double speed(Arithmetic arithmetic) final;
  [[nodiscard]] Findings search(const Task& task, Arithmetic arithmetic) final;
  [[nodiscard]] Findings search_around(const Task& task, const Hit& prime,
                                       Arithmetic arithmetic) final;
  [[nodiscard]] double ladder_operations() const final { return ladder_operations_; }

  // Settles kAuto by timing. Not part of construction, because it searches.
  void choose_arithmetic();

 protected:
  // What a device made of some batches.
  struct Harvest {
    std::vector<Hit> hits;
    double ladder_operations = 0;

    void add(const Batch& batch, const std::vector<Hit>& batch_hits, u64 candidates);
  };

  SievingEngine(Device device, const EngineOptions& options, int host_threads);

  [[nodiscard]] virtual SievePolicy policy_for(const Task& task, Arithmetic arithmetic) const = 0;

  // Tests the survivors of every batch. `exponents` are those of the task.
  [[nodiscard]] virtual Harvest harvest(const Task& task, std::span<const u64> exponents,
                                        Planner& planner) = 0;

  [[nodiscard]] virtual lattice::Policy lattice_policy() const = 0;
  [[nodiscard]] virtual lattice::Catch search_tiles(const lattice::TileBatch& batch) = 0;

 private:
  // The hits of the ladder or the stepper. With a strand, it may leave out those of the others.
  std::vector<Hit> sieve_hits(const Task& task, Arithmetic arithmetic,
                              std::optional<Strand> strand = {});
  std::vector<Hit> strand_hits(const Task& task, Arithmetic arithmetic, Strand strand);
  std::vector<Hit> ring_hits(const Task& task, Arithmetic arithmetic, Strand strand,
                             const std::optional<lattice::Point>& near = {});

  Device device_;
  Arithmetic arithmetic_;
  EngineOptions options_;
  int host_threads_;
  lattice::RingPlanner rings_;
  std::map<Arithmetic, double> speeds_;
  double ladder_operations_ = 0;
};

}  // namespace bydiv
