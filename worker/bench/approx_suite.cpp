#include <cmath>
#include <numeric>

#include "worker/bench/checked_array.h"

namespace bydiv::bench {
namespace {

using auxiliary::Base;
using auxiliary::kCodeCount;
using auxiliary::LogMethod;
using auxiliary::PowerMethod;

// The variants of one function, each checked at every code against `exact` and then timed.
template <class Real>
class Approximations {
 public:
  // An error is relative where `relative` is set, else absolute.
  Approximations(Suite& suite, std::string workload, bool relative,
                 const std::function<long double(u32)>& exact)
      : suite_(suite),
        relative_(relative),
        threads_(std::max<size_t>(kCodeCount, suite.threads(suite.quick() ? 512 : 8192, 0))),
        rounds_(suite.quick()    ? 2
                : suite.on_gpu() ? 256
                                 : 8),
        sums_(suite, threads_) {
    suite.begin(std::move(workload));
    for (u32 code = 0; code < kCodeCount; ++code) exact_.push_back(exact(code));
  }

  // Returns the error at each code. One above `bound` is a wrong result.
  template <class Function>
  std::vector<double> add(const char* variant, const Function& function, double bound) {
    using Evaluate = auxiliary::Evaluate<Function>;
    return add(variant, Evaluate{function, sums_.get(), kCodeCount, 1},
               Evaluate{function, sums_.get(), threads_, rounds_}, bound);
  }

  void compare() {
    suite_.compare(contenders_, {1e-9 * static_cast<double>(threads_ * rounds_), "G values/s"});
  }

 private:
  using Bits = auxiliary::BitsOf<Real>;

  std::vector<double> add(const char* variant, const auxiliary::Kernel& once,
                          const auxiliary::Kernel& timed, double bound) {
    sums_.poison();
    suite_.processor().run(once, 1);
    const std::vector<Bits> values = sums_.read(kCodeCount);
    std::vector<double> errors = errors_of(variant, values, bound);
    record_errors(variant, errors);
    contenders_.push_back(sums_.verified(variant, timed, window_sums(values)));
    return errors;
  }

  // The error at each code. It is NaN where both the exact value and the approximation are
  // infinite.
  std::vector<double> errors_of(const char* variant, const std::vector<Bits>& values,
                                double bound) const {
    std::vector<double> errors(kCodeCount, NAN);
    for (u32 position = 0; position < kCodeCount; ++position) {
      const u32 code = auxiliary::code_at(position);
      const auto value = std::bit_cast<Real>(values[position]);
      const long double exact = exact_[code];
      if (std::isinf(exact) && value == exact) continue;
      errors[code] =
          static_cast<double>((value - exact) / (relative_ ? std::max(std::abs(exact), 1.0L) : 1));
      if (!(std::abs(errors[code]) <= bound)) {
        suite_.fail(variant, fmt::format("input {} gives {}, but the reference is {}", code, value,
                                         static_cast<double>(exact)));
      }
    }
    return errors;
  }

  void record_errors(const char* variant, const std::vector<double>& errors) {
    double count = 0, sum = 0, squares = 0, largest = 0;
    for (const double error : errors) {
      if (std::isnan(error)) continue;
      ++count;
      sum += error;
      squares += error * error;
      largest = std::max(largest, std::abs(error));
    }
    const double mean = sum / count;
    suite_.record(variant, "mean_error", mean);
    suite_.record(variant, "error_variance", squares / count - mean * mean);
    suite_.record(variant, "max_error", largest);
  }

  // What the timed kernel must write, given the values that have been checked.
  [[nodiscard]] std::vector<Bits> window_sums(const std::vector<Bits>& values) const {
    std::vector<Bits> sums(kCodeCount);
    Bits sum = std::accumulate(values.begin(), values.begin() + rounds_, Bits{0});
    for (u32 i = 0; i < kCodeCount; ++i) {
      sums[i] = sum;
      sum += values[(i + rounds_) % kCodeCount] - values[i];
    }
    return sums;
  }

  Suite& suite_;
  bool relative_;
  size_t threads_;
  u32 rounds_;
  Array<Bits> sums_;
  std::vector<long double> exact_;
  std::vector<Contender> contenders_;
};

long double exact_log_of_difference(u32 code) {
  const auto power = [](u32 a) { return std::exp2(8.0 * a / 256 - 7); };
  return code / 256 > code % 256 ? std::log2(power(code / 256) - power(code % 256)) : -HUGE_VAL;
}

void compare_logs_of_differences(Suite& suite) {
  using enum PowerMethod;
  Approximations<float> variants(suite, "log2(2^a - 2^b)", false, exact_log_of_difference);
  const Array<float> table(
      suite, {std::begin(auxiliary::kPowersOfTwo), std::end(auxiliary::kPowersOfTwo)});
  const auto add = [&]<PowerMethod kMethod>(const char* variant, double bound) {
    const std::vector<double> errors =
        variants.add(variant, auxiliary::LogOfDifference<kMethod>{table.get()}, bound);
    // The corners of the triangle a > b.
    for (const auto& [a, b] : {std::pair{1, 0}, {255, 0}, {255, 254}}) {
      suite.record(variant, fmt::format("error_at_{}_{}", a, b), errors[a * 256 + b]);
    }
  };
  // For a = b + 1 the subtraction magnifies the powers' relative errors 67 times, and the error of
  // an interpolation is that of its slope: log2(1 / ln 2) = 0.53 for a straight line.
  add.operator()<kPowf>("powf", 1e-4);
  if (suite.on_gpu()) add.operator()<kIntrinsic>("intrinsics", 1e-4);
  add.operator()<kMaclaurin>("maclaurin", 1e-3);
  add.operator()<kPade>("pade", 4e-4);
  add.operator()<kTable1>("table-1", 0.53);
  add.operator()<kTable2>("table-2", 0.08);
  add.operator()<kTable3>("table-3", 0.008);
  variants.compare();
  suite.conclude("for a <= b every variant gives minus infinity; the errors are over a > b");
}

template <class Real, Base kBase>
void compare_logs(Suite& suite, const char* name, long double base) {
  using auxiliary::Logarithm;
  constexpr bool kSingle = std::is_same_v<Real, float>;
  constexpr double kBound = 4 * std::numeric_limits<Real>::epsilon();
  Approximations<Real> variants(
      suite, fmt::format("{}, {}", name, kSingle ? "single" : "double"), true,
      [divisor = std::log(base)](u32 code) {
        return std::log(static_cast<long double>(auxiliary::log_argument<Real>(code))) / divisor;
      });
  variants.add("library", Logarithm<Real, kBase, LogMethod::kLibrary>{}, kBound);
  if constexpr (kSingle) {
    if (suite.on_gpu())
      variants.add("intrinsic", Logarithm<Real, kBase, LogMethod::kIntrinsic>{}, kBound);
  }
  variants.add("polynomial", Logarithm<Real, kBase, LogMethod::kPolynomial>{}, kBound);
  variants.compare();
}

template <class Real>
void compare_logs_in_each_base(Suite& suite) {
  compare_logs<Real, Base::kTwo>(suite, "log2", 2);
  compare_logs<Real, Base::kE>(suite, "ln", std::numbers::e_v<long double>);
  compare_logs<Real, Base::kTen>(suite, "log10", 10);
}

}  // namespace

void run_approx_suite(Suite& suite) {
  compare_logs_of_differences(suite);
  compare_logs_in_each_base<float>(suite);
  compare_logs_in_each_base<double>(suite);
}

}  // namespace bydiv::bench
