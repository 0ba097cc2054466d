#include <chrono>

#include "common/cost.h"
#include "common/modular.h"
#include "common/primality.h"
#include "common/verifier.h"
#include "kernels/engine.h"

namespace bydiv {
namespace {

// Tries every candidate in turn with the host helpers.
class CpuEngine final : public SearchEngine {
 public:
  [[nodiscard]] const Device& device() const override { return device_; }
  [[nodiscard]] Arithmetic arithmetic() const override { return Arithmetic::kInteger; }

  double speed(Arithmetic arithmetic) override {
    const Task task{{Exponents::one(140000041), {Range::Axis::kK, {1000000, 1100000}}}};
    const auto start = std::chrono::steady_clock::now();
    (void)search(task, arithmetic);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    return cost(task.block, task.method) / took.count();
  }

  Findings search(const Task& task, Arithmetic /*arithmetic*/) override {
    const Block& block = task.block;
    Findings findings;
    const auto test = [&](u64 p, u128 q) {
      const u128 residue = pow2_mod(p, q);
      if (residue == 1 && check_factor(block, {p, q}) == Verdict::kValid) {
        findings.factors.push_back({p, q});
      }
      if (task.witness_bits < kNoWitnesses && residue <= (q - 1) >> task.witness_bits &&
          check_witness(block, {p, q}, task.witness_bits) == Verdict::kValid) {
        findings.witnesses.push_back({p, q});
      }
    };
    std::vector<u64> divisors;
    if (block.composite) {
      divisors = primes_in(
          {static_cast<u64>(block.range.span.first), static_cast<u64>(block.range.span.last)});
    }
    for (const u64 p : list_exponents(block)) {
      for (const u64 q : divisors) test(p, q);
      const auto span = block.composite ? std::nullopt : k_interval(block.range, p);
      if (!span) continue;
      for (u128 k = span->first; k <= span->last; ++k) {
        const u128 q = 2 * k * p + 1;
        const auto small = static_cast<u32>(q % 120120);
        const bool sieved = q > 13 && (small % 3 == 0 || small % 5 == 0 || small % 7 == 0 ||
                                       small % 11 == 0 || small % 13 == 0);
        if ((small % 8 == 1 || small % 8 == 7) && !sieved) test(p, q);
      }
    }
    return findings;
  }

 private:
  Device device_{Device::Kind::kCpu, 0, "cpu", "CPU, 1 thread"};
};

}  // namespace

std::unique_ptr<SearchEngine> make_cpu_engine(const EngineOptions& /*options*/) {
  return std::make_unique<CpuEngine>();
}

}  // namespace bydiv
