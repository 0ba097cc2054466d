// What the CPU and GPU engines share: a task is planned into batches, the device sieves and tests
// them, and the host sorts the hits.
#pragma once

#include <map>

#include "kernels/engine.h"
#include "kernels/sieve/planner.h"

namespace bydiv {

class SievingEngine : public SearchEngine {
 public:
  [[nodiscard]] const Device& device() const final { return device_; }
  [[nodiscard]] Abilities abilities() const override;
  [[nodiscard]] Arithmetic arithmetic() const final { return arithmetic_; }
  [[nodiscard]] double speed(Arithmetic arithmetic) final;
  [[nodiscard]] Findings search(const Task& task, Arithmetic arithmetic) final;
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

  [[nodiscard]] virtual SievePolicy policy_for(const Task& task) const = 0;

  // Tests the survivors of every batch. `exponents` are those of the task.
  [[nodiscard]] virtual Harvest harvest(const Task& task, std::span<const u64> exponents,
                                        Planner& planner) = 0;

 private:
  Device device_;
  Arithmetic arithmetic_;
  u32 forced_sieve_limit_;
  int host_threads_;
  std::map<Arithmetic, double> speeds_;
  double ladder_operations_ = 0;
};

}  // namespace bydiv
