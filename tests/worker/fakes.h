// An engine that a test can tamper with.
#pragma once

#include <functional>
#include <memory>

#include "kernels/engine.h"

namespace bydiv::worker {

// The real CPU engine, whose every answer passes through a hook.
class HookedEngine final : public SearchEngine {
 public:
  using Hook = std::function<void(const Task&, Arithmetic, Findings&)>;

  explicit HookedEngine(Hook hook) : hook_(std::move(hook)) {}

  [[nodiscard]] const Device& device() const override { return inner_->device(); }
  [[nodiscard]] Arithmetic arithmetic() const override { return Arithmetic::kFp64; }
  // Far too low, so that a small unit starts with several slices.
  double speed(Arithmetic /*arithmetic*/) override { return 1e6; }

  Findings search(const Task& task, Arithmetic arithmetic) override {
    Findings findings = inner_->search(task, arithmetic);
    hook_(task, arithmetic, findings);
    return findings;
  }

 private:
  Hook hook_;
  std::unique_ptr<SearchEngine> inner_ = make_cpu_engine({.threads = 1});
};

}  // namespace bydiv::worker
