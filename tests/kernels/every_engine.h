// Runs one body of tests on every engine and arithmetic.
#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "kernels/cpu/vector/vector_extension.h"
#include "kernels/engine.h"
#include "tests/kernels/reference.h"

namespace bydiv {

struct EngineKind {
  const char* name;
  bool gpu;
  Arithmetic arithmetic;
  Vectors vectors = best_vector_extension(Vectors::kAvx512).kind;
};

inline void PrintTo(const EngineKind& kind, std::ostream* out) { *out << kind.name; }

class EngineTest : public testing::TestWithParam<EngineKind> {
 protected:
  void SetUp() override {
    if (GetParam().gpu && survey_gpus().gpus.empty()) GTEST_SKIP() << survey_gpus().why_none;
    if (best_vector_extension(GetParam().vectors).kind != GetParam().vectors) {
      GTEST_SKIP() << "this processor lacks those vectors";
    }
    remake({});
  }

  void remake(EngineOptions options) {
    options.arithmetic = GetParam().arithmetic;
    options.widest_vectors = GetParam().vectors;
    options.threads = 3;
    engine_ = GetParam().gpu ? make_gpu_engine(0, options) : make_cpu_engine(options);
  }

  SearchEngine& engine() { return *engine_; }
  Findings search(const Task& task) { return engine_->search(task, Arithmetic::kAuto); }

  std::vector<u64> factors(u64 p, const Range& range) {
    std::vector<u64> divisors;
    for (const Hit& hit : search({{Exponents::one(p), range}}).factors) {
      divisors.push_back(static_cast<u64>(hit.divisor));
    }
    return divisors;
  }

  // Returns the number of hits compared.
  size_t expect_findings(const Task& task, const Findings& expected) {
    SCOPED_TRACE("from exponent " + to_decimal(task.block.exponents.span.first) + " and position " +
                 to_decimal(task.block.range.span.first));
    const Findings found = search(task);
    EXPECT_EQ(found.factors, expected.factors);
    EXPECT_EQ(found.witnesses, expected.witnesses);
    return expected.factors.size() + expected.witnesses.size();
  }

  size_t expect_like_gmp(const Task& task) { return expect_findings(task, search_with_gmp(task)); }

 private:
  std::unique_ptr<SearchEngine> engine_;
};

inline Range k_range(const u256& first, const u256& last) {
  return {Range::Axis::kK, {first, last}};
}

inline auto every_engine() {
  return testing::Values(EngineKind{"CpuAvx512Fp64", false, Arithmetic::kFp64, Vectors::kAvx512},
                         EngineKind{"CpuAvx2Fp64", false, Arithmetic::kFp64, Vectors::kAvx2},
                         EngineKind{"CpuPortableFp64", false, Arithmetic::kFp64, Vectors::kNone},
                         EngineKind{"CpuInteger", false, Arithmetic::kInteger},
                         EngineKind{"GpuFp64", true, Arithmetic::kFp64},
                         EngineKind{"GpuInteger", true, Arithmetic::kInteger});
}

}  // namespace bydiv
