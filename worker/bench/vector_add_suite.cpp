#include <random>

#include "worker/bench/checked_array.h"

namespace bydiv::bench {
namespace {

struct VectorPatterns {
  std::vector<float> a, b, sum;
};

// Random inputs and their sums. The length is prime, so a kernel whose index is off by a power of
// two reads a different value, and is caught.
VectorPatterns random_vectors() {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> uniform(-1, 1);
  VectorPatterns patterns;
  for (int i = 0; i < 65'521; ++i) {
    patterns.a.push_back(uniform(random));
    patterns.b.push_back(uniform(random));
    patterns.sum.push_back(static_cast<float>(double{patterns.a.back()} + patterns.b.back()));
  }
  return patterns;
}

// Lengths that end inside a vector and around the end of a block. Nothing may be written past them.
template <class Vector>
void check_vector_tails(Suite& suite, std::string_view variant, const VectorPatterns& patterns) {
  for (const size_t length : {0, 1, 2, 3, 5, 255, 257, 511, 514, 1023, 1024, 1027}) {
    const Array<float> a(suite, length + 4, patterns.a), b(suite, length + 4, patterns.b);
    const Array<float> sum(suite, length + 4);
    sum.poison();
    suite.processor().run(auxiliary::VectorAdd<Vector>{a.get(), b.get(), sum.get(), length}, 1);
    sum.expect(variant, patterns.sum, length);
  }
}

}  // namespace

void run_vector_add_suite(Suite& suite) {
  const size_t length = size_t{suite.quick() ? 1U : 32U} << 20;
  suite.begin(fmt::format("{} Mi floats", length >> 20));
  const VectorPatterns patterns = random_vectors();
  const Array<float> a(suite, length, patterns.a), b(suite, length, patterns.b), sum(suite, length);

  const auto add_by = [&]<class Vector>(const char* variant, Vector /*type*/) {
    check_vector_tails<Vector>(suite, variant, patterns);
    return sum.verified(variant, auxiliary::VectorAdd<Vector>{a.get(), b.get(), sum.get(), length},
                        patterns.sum);
  };
  std::vector contenders{add_by("float", float{}), add_by("float2", auxiliary::Float2{}),
                         add_by("float4", auxiliary::Float4{})};
  const size_t adders = contenders.size();

  // The copy reads and writes as many bytes as an addition does.
  const size_t copied = length * 3 / 2;
  const Array<float> source(suite, copied, patterns.a), target(suite, copied);
  const auto copy = [&, repeats = suite.on_gpu() ? 16 : 1] {
    return suite.processor().copy(target.get(), source.get(), copied * sizeof(float), repeats);
  };
  target.poison();
  copy();
  target.expect("copy", patterns.a);
  contenders.push_back({"copy", copy});

  const double gigabytes = 3e-9 * static_cast<double>(length * sizeof(float));
  const std::vector<Timing> timings =
      suite.measure(contenders, {gigabytes, "GB/s"}, suite.samples());
  for (size_t i = 0; i < adders; ++i) {
    suite.record(contenders[i].variant, "share_of_copy",
                 100 * timings.back().median / timings[i].median, "%");
  }
  suite.name_winner(std::span(contenders).first(adders), timings);
}

}  // namespace bydiv::bench
