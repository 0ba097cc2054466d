#include "common/cost.h"

#include <cmath>
#include <span>

#include "common/lattice.h"
#include "common/lattice_cost.h"
#include "common/math/primality.h"

namespace bydiv {
namespace {

// A block without a copy of its list, so that prefix_last() can try many ends cheaply.
struct BlockView {
  Interval<u64> span;
  Exponents::Selection selection;
  std::span<const u64> listed;
  Range range;
  Form form;
  std::optional<Interval<u256>> classes;

  explicit BlockView(const Block& block)
      : span(block.exponents.span),
        selection(block.exponents.selection),
        listed(block.exponents.listed),
        range(block.range),
        form(block.form),
        classes(block.classes) {}

  // The block without its list. It is the same block if it has classes.
  [[nodiscard]] Block outline() const { return {{span}, range, form, classes}; }

  [[nodiscard]] BlockView prefix(Cut cut, u256 last) const {
    BlockView view = *this;
    if (cut == Cut::kRange) {
      view.range.span.last = last;
    } else if (cut == Cut::kClasses) {
      view.classes.value().last = last;
    } else {
      view.span.last = static_cast<u64>(last);
      view.listed = {listed.begin(), std::ranges::upper_bound(listed, view.span.last)};
    }
    return view;
  }
};

// Calls visit(exponent, weight) for a sample whose weighted sums stand for sums over the list.
// Strata grow geometrically, because the terms fall like 1/p.
template <class Visit>
void sample_list(std::span<const u64> list, double sign, const Visit& visit) {
  for (size_t begin = 0; begin < list.size();) {
    const u64 limit = list[begin] + std::min(list[begin] / 4, kMaxU64 - list[begin]);
    const size_t end = std::ranges::upper_bound(list, limit) - list.begin();
    visit(list[begin + (end - begin) / 2], sign * static_cast<double>(end - begin));
    begin = end;
  }
}

template <class Visit>
void sample_exponents(const BlockView& view, const Visit& visit) {
  if (view.selection == Exponents::Selection::kOnlyListed) {
    sample_list(view.listed, 1, visit);
    return;
  }
  constexpr u64 kCountedExactly = 256;  // primes are too uneven in less
  const bool short_span = view.span.last - view.span.first < kCountedExactly;
  for (u64 first = view.span.first;;) {
    const bool exact = short_span || first < kCountedExactly;
    const u64 last = first + (exact ? 0 : std::min(first / 4, view.span.last - first));
    const u64 middle = first + (last - first) / 2;
    const double size = Interval<u64>{first, last}.size();
    if (!view.form.prime_exponents()) {
      visit(middle, size);
    } else if (!exact) {
      visit(middle, size / std::log(static_cast<double>(middle)));
    } else if (is_prime(middle)) {
      visit(middle, 1.0);
    }
    if (last == view.span.last) break;
    first = last + 1;
  }
  sample_list(view.listed, -1, visit);
}

template <class Term>
double sum_over_exponents(const BlockView& view, const Term& term) {
  double sum = 0;
  sample_exponents(view, [&](u64 p, double weight) { sum += weight * term(p); });
  return std::max(sum, 0.0);
}

double count_exponents(const BlockView& view) {
  return sum_over_exponents(view, [](u64) { return 1.0; });
}

double divisor_at(const BlockView& view, u256 k, u64 p) {
  return static_cast<double>(k) * static_cast<double>(view.form.step(p)) + 1;
}

// term(k interval, p) summed over the exponents that have any k.
template <class Term>
double sum_over_k(const BlockView& view, const Term& term) {
  return sum_over_exponents(view, [&](u64 p) {
    const auto k = k_interval(view.range, p, view.form);
    return k ? term(*k, p) : 0.0;
  });
}

Interval<u256> hull_of(const BlockView& view) { return divisor_hull(view.outline()); }

double count_prime_divisors(const BlockView& view) {
  const Interval<u256> q = hull_of(view);
  return q.size() / std::max(1.0, std::log(static_cast<double>(q.last)) - 1);
}

// ln ln high - ln ln low: the factors that one prime exponent has between the two, on average.
double factors_between(double low, double high) {
  return std::log(std::log(std::max(high, 4.0)) / std::log(std::max(low, 4.0)));
}

double count_hits(const BlockView& view, int witness_bits) {
  const double share = std::ldexp(1.0, -witness_bits);
  if (!view.form.has_k()) {
    // A prime q divides 2^n - 1 once in every ord(2) exponents, and the mean of 1 / ord(2) is
    // near ln(q) / q. The smallest primes add a few factors to each exponent.
    const double low = std::max(static_cast<double>(view.range.span.first), 2.0);
    const double high = std::max(static_cast<double>(view.range.span.last), low);
    return count_exponents(view) * (std::log(high / low) / 2 + count_prime_divisors(view) * share);
  }
  const double tested = view.classes ? tested_share(view.outline()) : 1;
  return sum_over_k(view, [&](Interval<u256> k, u64 p) {
    const double low = divisor_at(view, k.first, p);
    const double high = divisor_at(view, k.last + 1, p);
    // Past 2^(p + T) the residue is 2^p itself, and every prime is a witness.
    const bool all = std::log2(high) > static_cast<double>(view.form.power(p)) + witness_bits;
    return factors_between(low, high) + tested * k.size() / std::log(high) * (all ? 1 : share);
  });
}

// The cost of one k, by the operations that each width's ladder needs.
double cost_of_one_k(double divisor_bits, const u256& power) {
  const double width = divisor_bits <= 50    ? 0.4
                       : divisor_bits <= 64  ? 0.9
                       : divisor_bits <= 81  ? 1
                       : divisor_bits <= 87  ? 1.5
                       : divisor_bits <= 92  ? 3.5  // the cheap first test passes too many there
                       : divisor_bits <= 128 ? 4
                                             : 4 * std::pow(std::ceil(divisor_bits / 32) / 4, 2);
  // Powers below 256 have no FP64 ladder. That costs a CPU some 15 times the time, and a GPU less.
  const double slowdown = power < 256 && divisor_bits <= 92 ? 9 : 1;
  return slowdown * width * std::max(bit_length(power) - 3, 4) / 25;
}

double count_cost(const BlockView& view, Method method) {
  constexpr double kExponentCost = 20'000;  // listing it, and preparing its sieve
  constexpr double kStepCost = 0.3;
  constexpr double kDivisorCost = 100;  // finding the prime, and its first residue
  const double exponents = count_exponents(view);
  if (method == Method::kStepper) {
    return exponents * kExponentCost +
           count_prime_divisors(view) * (kDivisorCost + exponents * kStepCost);
  }
  return exponents * kExponentCost + sum_over_k(view, [&](Interval<u256> k, u64 p) {
           const double ladder =
               k.size() * cost_of_one_k(std::log2(divisor_at(view, k.last, p)), view.form.power(p));
           if (view.classes) return lattice_cost(view.outline(), ladder);
           return method == Method::kLattice
                      ? lattice_cost(whole_pass({Exponents::one(p), view.range, view.form}), ladder)
                      : ladder;
         });
}

// The share of its range's k and credit that a block is given: 1 unless it has classes. The parts
// of a pass count by their cost, so that a device's rate is the same in each strand.
double credited_share(const Block& block) {
  if (!block.classes) return 1;
  const double ladder = cost(with_exponents(block, block.exponents), Method::kLadder);
  return lattice_cost(block, ladder) / lattice_cost(whole_pass(block), ladder);
}

}  // namespace

double exponent_count(const Block& block) { return count_exponents(BlockView(block)); }

double k_count(const Block& block) {
  const BlockView view(block);
  if (!block.form.has_k()) return count_exponents(view) * count_prime_divisors(view);
  return credited_share(block) * sum_over_k(view, [](Interval<u256> k, u64) { return k.size(); });
}

double ghz_days(const Block& block) {
  if (block.form != Form::kMersenne && block.form != Form::kWagstaff) return 0;
  struct Band {
    int low_bits;
    int high_bits;
    double credit;  // a whole bit level b earns credit * 2^(b - 48) * 1680 / p
  };
  static constexpr Band kBands[] = {
      {0, 62, 0.011160}, {62, 64, 0.017832}, {64, kMaxDivisorBits, 0.016968}};
  return credited_share(block) * sum_over_k(BlockView(block), [](Interval<u256> k, u64 p) {
           double sum = 0;
           for (const Band& band : kBands) {
             const auto in_band =
                 k_interval(Range::bits(band.low_bits, band.high_bits), p, Form::kMersenne);
             const auto both = in_band ? intersect(k, *in_band) : std::nullopt;
             if (both)
               sum += both->size() * band.credit * 1680 * 0x1p-46;  // a level has 2^(b - 2) / p k
           }
           return sum;
         });
}

double expected_hits(const Task& task) {
  return count_hits(BlockView(task.block), task.witness_bits);
}

double cost(const Block& block, Method method) { return count_cost(BlockView(block), method); }

Amount amount_of(const Block& block, Method method) {
  return {cost(block, method), k_count(block), ghz_days(block)};
}

Method cheaper_method(const Block& block) {
  if (!block.form.has_k()) return Method::kStepper;
  if (block.form != Form::kMersenne || divisor_hull(block).last > kMaxU64) return Method::kLadder;
  return cost(block, Method::kStepper) < cost(block, Method::kLadder) ? Method::kStepper
                                                                      : Method::kLadder;
}

bool lattice_is_cheaper(const Block& block) {
  constexpr double kMargin = 0.95;  // for the model's error, and for the pass's audits
  return has_lattice(block.form) && bit_length(divisor_hull(block).last) <= kLatticeBits &&
         cost(whole_pass(block), Method::kLattice) < kMargin * cost(block, Method::kLadder);
}

double lattice_saving(const Block& block) {
  // Among many exponents, only those that take about a unit each are searched one at a time.
  constexpr double kCostOfExponentAlone = 1e12;
  constexpr double kBriefestPass = 1e9;  // about a second of one core
  if (!has_lattice(block.form)) return 1;
  const Interval<u64> span = block.exponents.span;
  const Block last = with_exponents(block, Exponents::one(span.last));
  const double ladder = cost(last, Method::kLadder);
  if (span.first < span.last && ladder < kCostOfExponentAlone) return 1;
  return ladder > kBriefestPass && lattice_is_cheaper(last) ? cost(last, Method::kLattice) / ladder
                                                            : 1;
}

u256 prefix_last(const Task& task, Cut cut, const Budget& budget) {
  const BlockView whole(task.block);
  const auto fits = [&](u256 last) {
    const BlockView view = whole.prefix(cut, last);
    return count_cost(view, task.method) <= budget.cost &&
           count_hits(view, task.witness_bits) <= budget.hits &&
           (cut != Cut::kExponents || count_exponents(view) <= budget.exponents);
  };
  const auto [first, last] = extent(task.block, cut);
  if (fits(last)) return last;

  // Bisect the length: first its number of bits, then its value to one part in 256.
  int low_bits = 0;
  for (int high_bits = bit_length(last - first); high_bits - low_bits > 1;) {
    const int bits = (low_bits + high_bits) / 2;
    (fits(first + u256::ones(bits)) ? low_bits : high_bits) = bits;
  }
  u256 low = u256::ones(low_bits);
  for (u256 high = std::min(u256::ones(low_bits + 1), last - first); high - low > 1 + low / 256;) {
    const u256 middle = low + (high - low) / 2;
    (fits(first + middle) ? low : high) = middle;
  }
  return first + low;
}

}  // namespace bydiv
