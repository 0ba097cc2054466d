#include "tests/support/oracle.h"

#include <span>

#include "common/math/modular.h"
#include "coordinator/ledger/factors.h"
#include "kernels/engine.h"

namespace bydiv {
namespace {

struct Remembered {
  Task task;
  Findings findings;
  std::vector<u8> levels;  // the highest at which each witness is one
};

std::vector<Remembered>& memory() {
  static std::vector<Remembered> searches;
  return searches;
}

bool answers(const Task& known, const Task& task) {
  const Interval<u64> exponents = task.block.exponents.span;
  const Interval<u256> divisors = divisor_hull(task.block);
  return known.block.form == task.block.form && known.witness_bits <= task.witness_bits &&
         intersect(known.block.exponents.span, exponents) == exponents &&
         divisors.last <= known.block.range.span.last &&
         divisors.first >= known.block.range.span.first;
}

Findings recall(const Remembered& known, const Task& task) {
  Findings found;
  for (const u64 p : list_exponents(task.block)) {
    const Interval<u256> q = divisor_hull({Exponents::one(p), task.block.range});
    const auto inside = [&](const std::vector<Hit>& hits) {
      return std::span(std::ranges::lower_bound(hits, Hit{p, q.first}),
                       std::ranges::upper_bound(hits, Hit{p, q.last}));
    };
    for (const Hit& factor : inside(known.findings.factors)) found.factors.push_back(factor);
    const auto witnesses = inside(known.findings.witnesses);
    const Hit* const all = known.findings.witnesses.data();
    const u8* const levels = known.levels.data();
    for (i64 i = witnesses.data() - all, end = i + std::ssize(witnesses); i < end; ++i) {
      if (levels[i] >= task.witness_bits) found.witnesses.push_back(all[i]);
    }
  }
  return found;
}

}  // namespace

Findings search_honestly(const Task& task) {
  if (task.block.classes) {
    const Task linear{with_exponents(task.block, task.block.exponents), Method::kLadder,
                      task.witness_bits};
    return findings_in(task.block, search_honestly(linear));
  }
  for (const Remembered& known : memory()) {
    if (answers(known.task, task)) return recall(known, task);
  }
  static const auto engine = make_cpu_engine({.arithmetic = Arithmetic::kFp64, .threads = 1});
  return engine->search(task, Arithmetic::kFp64);
}

void remember_search(const Task& task) {
  if (std::ranges::count(memory(), task, &Remembered::task) > 0) return;
  Remembered known{task, search_honestly(task), {}};
  for (const Hit& hit : known.findings.witnesses) {
    const u256 residue = pow2_mod(hit.exponent, hit.divisor);
    known.levels.push_back(static_cast<u8>(bit_length((hit.divisor - 1) / residue) - 1));
  }
  memory().push_back(std::move(known));
}

}  // namespace bydiv
