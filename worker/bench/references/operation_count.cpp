#include "worker/bench/references/operation_count.h"

namespace bydiv::bench {
namespace {

thread_local OperationCount operations_so_far;

struct Counted {
  auxiliary::Element value;

  friend bool operator==(const Counted& a, const Counted& b) { return a.value == b.value; }
};

Counted counted(int OperationCount::*kind, const auxiliary::Element& result) {
  ++(operations_so_far.*kind);
  return {result};
}

Counted operator+(const Counted& a, const Counted& b) {
  return counted(&OperationCount::additions, a.value + b.value);
}
Counted operator-(const Counted& a, const Counted& b) {
  return counted(&OperationCount::subtractions, a.value - b.value);
}
Counted operator-(const Counted& a) { return counted(&OperationCount::negations, -a.value); }
Counted operator*(const Counted& a, const Counted& b) {
  return counted(&OperationCount::multiplications, a.value * b.value);
}
Counted square(const Counted& a) { return counted(&OperationCount::squarings, square(a.value)); }
Counted invert(const Counted& a) { return counted(&OperationCount::inversions, invert(a.value)); }

template <auxiliary::AddForm kForm>
OperationCount count_in_form(const auxiliary::Point& p,
                             const std::vector<auxiliary::Point>& batch) {
  std::vector<auxiliary::Affine<Counted>> points, sums(batch.size()), differences(batch.size());
  points.reserve(batch.size());
  for (const auxiliary::Point& q : batch) points.push_back({{q.x}, {q.y}});
  operations_so_far = {};
  auxiliary::BatchAdd<kForm, Counted>{{{p.x}, {p.y}},     points.data(), sums.data(),
                                      differences.data(), batch.size(),  1}(0);
  return operations_so_far;
}

}  // namespace

OperationCount count_operations(auxiliary::AddForm form, const auxiliary::Point& p,
                                const std::vector<auxiliary::Point>& batch) {
  using enum auxiliary::AddForm;
  return form == kPlain ? count_in_form<kPlain>(p, batch) : count_in_form<kShared>(p, batch);
}

}  // namespace bydiv::bench
