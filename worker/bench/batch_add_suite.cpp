#include "worker/bench/checked_array.h"
#include "worker/bench/references/curve_reference.h"
#include "worker/bench/references/operation_count.h"

namespace bydiv::bench {
namespace {

using auxiliary::AddForm;
using auxiliary::Point;

// The Q that share one inversion. An inversion costs as much as the additions for 25 Q, so with 128
// it takes a sixth of the time.
constexpr size_t kBatch = 128;

class PointArrays {
 public:
  PointArrays(const Suite& suite, const CurveCase& reference, size_t length)
      : suite_(suite),
        reference_(reference),
        length_(length),
        points_(suite, length, reference.points),
        sums_(suite, length),
        differences_(suite, length) {}

  [[nodiscard]] std::vector<Contender> verified_forms(size_t batches) const {
    return {verified<AddForm::kPlain>("plain", batches),
            verified<AddForm::kShared>("shared", batches)};
  }

 private:
  template <AddForm kForm>
  Contender verified(const char* variant, size_t batches) const {
    const auxiliary::BatchAdd<kForm> kernel{reference_.p,       points_.get(), sums_.get(),
                                            differences_.get(), length_,       batches};
    sums_.poison();
    differences_.poison();
    suite_.processor().run(kernel, 1);
    sums_.expect(variant, reference_.sums);
    differences_.expect(variant, reference_.differences);
    return suite_.contender(variant, kernel);
  }

  const Suite& suite_;
  const CurveCase& reference_;
  size_t length_;
  Array<Point> points_, sums_, differences_;
};

// Checks the edge cases: P at infinity, batches of one, batches of unequal length, and one batch
// that holds P, -P and infinity.
void check_odd_batches(Suite& suite) {
  for (const u64 multiple : {0, 1}) {
    const CurveCase reference = make_curve_case(multiple, 11);
    const PointArrays arrays(suite, reference, 25);
    for (const size_t batches : {1, 7, 25}) (void)arrays.verified_forms(batches);
  }
}

void report_operations(Suite& suite, const CurveCase& reference) {
  suite.begin(fmt::format("operations in a batch of {}", kBatch));
  const std::vector<Point> ordinary(reference.points.end() - kBatch, reference.points.end());
  const auto count = [&](const char* variant, AddForm form) {
    const OperationCount operations = count_operations(form, reference.p, ordinary);
    suite.record(variant, "additions", operations.additions);
    suite.record(variant, "subtractions", operations.subtractions);
    suite.record(variant, "negations", operations.negations);
    suite.record(variant, "multiplications", operations.multiplications);
    suite.record(variant, "squarings", operations.squarings);
    suite.record(variant, "inversions", operations.inversions);
    return operations;
  };
  const OperationCount plain = count("plain", AddForm::kPlain);
  const OperationCount shared = count("shared", AddForm::kShared);

  const int subtractions = plain.subtractions - shared.subtractions;
  const int additions = plain.additions - shared.additions;
  const int negations = plain.negations - shared.negations;
  suite.conclude(fmt::format(
      "with a subtraction counted as a negation and an addition, shared saves {} additions and {} "
      "negations (claimed: n = {} and 3n - 1 = {}); here it is one operation, so {} are saved",
      additions + subtractions, negations + subtractions, kBatch, 3 * kBatch - 1,
      additions + subtractions + negations));
}

}  // namespace

void run_batch_add_suite(Suite& suite) {
  suite.begin(fmt::format("batches of {}", kBatch));
  check_odd_batches(suite);

  // The count is prime, so the special points fall at every place in a batch and in a warp.
  const CurveCase reference = make_curve_case(0xB1D1'7000'0000'0007, suite.quick() ? 251 : 4093);
  const size_t batches = suite.quick() ? suite.threads(16, 16) : suite.threads(512, 512);
  const PointArrays arrays(suite, reference, batches * kBatch);
  // Each Q gives two points.
  suite.compare(arrays.verified_forms(batches),
                {2e-9 * static_cast<double>(batches * kBatch), "G points/s"});
  report_operations(suite, reference);
}

}  // namespace bydiv::bench
