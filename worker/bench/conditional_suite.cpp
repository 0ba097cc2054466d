#include <random>

#include "worker/bench/checked_array.h"

namespace bydiv::bench {
namespace {

void compare_stores(Suite& suite, std::string workload, const std::function<bool(size_t)>& holds) {
  using enum auxiliary::StoreStyle;
  suite.begin(std::move(workload));
  const size_t length = size_t{suite.quick() ? 1U : suite.on_gpu() ? 32U : 4U} << 20;

  // The pattern's length is a multiple of two warps, so that the per-warp workload repeats evenly,
  // and is too long for a branch predictor to learn.
  std::vector<u8> pattern(64 * 4093);
  std::vector<i32> expected(pattern.size(), -1);
  for (size_t i = 0; i < pattern.size(); ++i) {
    pattern[i] = holds(i);
    if (pattern[i] != 0) expected[i] = 123;
  }
  const Array<u8> conditions(suite, length, pattern);
  const Array<i32> values(suite, length);

  const auto store_by = [&]<auxiliary::StoreStyle kStyle>(const char* variant) {
    return values.verified(
        variant, auxiliary::ConditionalStore<kStyle>{conditions.get(), values.get(), length},
        expected);
  };
  suite.compare(
      {store_by.operator()<kIfElse>("if-else"), store_by.operator()<kOverwrite>("overwrite"),
       store_by.operator()<kArithmetic>("arithmetic"), store_by.operator()<kTernary>("ternary")},
      {1e-9 * static_cast<double>(length), "G elements/s"});
}

}  // namespace

void run_conditional_suite(Suite& suite) {
  std::mt19937 random(1);
  compare_stores(suite, "uniform", [](size_t) { return true; });
  compare_stores(suite, "per-warp", [](size_t i) { return i / 32 % 2 == 0; });
  compare_stores(suite, "alternating", [](size_t i) { return i % 2 == 0; });
  compare_stores(suite, "random", [&](size_t) { return random() % 2 == 0; });
}

}  // namespace bydiv::bench
