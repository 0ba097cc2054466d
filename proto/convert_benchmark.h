// Conversions for benchmark.proto, as in convert.h. Conclusions do not travel.
#pragma once

#include "common/base/benchmark.h"

namespace bydiv {
namespace v1 {
class Benchmark;
}

void to_proto(const BenchmarkReport& report, v1::Benchmark* out);
[[nodiscard]] BenchmarkReport from_proto(const v1::Benchmark& message);

}  // namespace bydiv
