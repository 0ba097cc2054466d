#include <gmpxx.h>
#include <gtest/gtest.h>

#include <random>

#include "common/math/modular.h"
#include "kernels/auxiliary/approx.h"
#include "worker/bench/references/curve_reference.h"
#include "worker/bench/references/mulmod_shim.h"
#include "worker/bench/references/operation_count.h"

namespace bydiv::auxiliary {
namespace {

mpz_class field_modulus() { return (mpz_class(1) << 256) - field::kC; }

mpz_class value_of(const Element& element) {
  mpz_class value;
  mpz_import(value.get_mpz_t(), 4, -1, sizeof(u64), 0, 0, element.limbs);
  return value;
}

mpz_class reduced(const mpz_class& value) {
  return (value % field_modulus() + field_modulus()) % field_modulus();
}

// Most limbs are ones at which a carry starts or stops.
u64 edgy_limb(std::mt19937_64& random) {
  const u64 edges[] = {0,          1,       kMaxU64, kMaxU64, kMaxU64, field::kC, 0 - field::kC,
                       ~field::kC, random()};
  return edges[random() % std::size(edges)];
}

Element edgy_element(std::mt19937_64& random) {
  Element element{};
  do {
    for (u64& limb : element.limbs) limb = edgy_limb(random);
  } while (value_of(element) >= field_modulus());
  return element;
}

TEST(Secp256k1Field, AgreesWithGmpWhereCarriesRun) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 30'000; ++i) {
    const Element a = edgy_element(random), b = edgy_element(random);
    const mpz_class x = value_of(a), y = value_of(b);
    ASSERT_EQ(value_of(a + b), reduced(x + y));
    ASSERT_EQ(value_of(a - b), reduced(x - y));
    ASSERT_EQ(value_of(-a), reduced(-x));
    ASSERT_EQ(value_of(a * b), reduced(x * y));
  }
}

TEST(Secp256k1Field, ReducesAnyWideValue) {
  std::mt19937_64 random(2);
  for (int i = 0; i < 30'000; ++i) {
    u64 wide[8];
    for (u64& limb : wide) limb = edgy_limb(random);
    mpz_class value;
    mpz_import(value.get_mpz_t(), 8, -1, sizeof(u64), 0, 0, wide);
    ASSERT_EQ(value_of(field::reduce(wide)), reduced(value));
  }
}

TEST(Secp256k1Field, Inverts) {
  std::mt19937_64 random(3);
  for (int i = 0; i < 100; ++i) {
    const Element a = edgy_element(random);
    ASSERT_EQ(value_of(a * invert(a)), a == Element{} ? 0 : 1);
  }
}

TEST(BatchAdd, NoPointOfTheCurveCanBeTakenForInfinity) {
  EXPECT_EQ(mpz_legendre(mpz_class(7).get_mpz_t(), field_modulus().get_mpz_t()), -1);
}

TEST(BatchAdd, SharingSavesNAdditionsAnd3NMinus1Negations) {
  for (const int n : {1, 2, 50}) {
    const bench::CurveCase curve = bench::make_curve_case(5, n + 3);
    const std::vector<Point> batch(curve.points.begin() + 3, curve.points.end());
    const bench::OperationCount plain = bench::count_operations(AddForm::kPlain, curve.p, batch);
    const bench::OperationCount shared = bench::count_operations(AddForm::kShared, curve.p, batch);
    const int subtractions = plain.subtractions - shared.subtractions;
    EXPECT_EQ(plain.additions - shared.additions + subtractions, n);
    EXPECT_EQ(plain.negations - shared.negations + subtractions, 3 * n - 1);
    EXPECT_EQ(shared.multiplications, 7 * n);
    EXPECT_EQ(shared.inversions, 1);
  }
}

template <class Real>
void expect_fast_logs_within_four_ulps() {
  using Limits = std::numeric_limits<Real>;
  std::vector<Real> arguments{Limits::min(), Limits::max(), std::nextafter(Real{1}, Real{0}),
                              std::nextafter(Real{1}, Real{2}), std::numbers::sqrt2_v<Real>};
  std::mt19937_64 random(4);
  for (int i = 0; i < 20'000; ++i) {
    const int exponent = i % 2 == 0 ? -1 : static_cast<int>(random() % 250) - 125;
    arguments.push_back(std::ldexp(std::uniform_real_distribution<Real>(1, 4)(random), exponent));
  }
  for (const Real x : arguments) {
    const long double wide = x;
    ASSERT_LE(std::abs(fast_log<Base::kTwo>(x) / std::log2(wide) - 1), 4 * Limits::epsilon()) << x;
    ASSERT_LE(std::abs(fast_log<Base::kE>(x) / std::log(wide) - 1), 4 * Limits::epsilon()) << x;
    ASSERT_LE(std::abs(fast_log<Base::kTen>(x) / std::log10(wide) - 1), 4 * Limits::epsilon()) << x;
  }
  EXPECT_EQ(fast_log<Base::kE>(Real{1}), 0);
  EXPECT_EQ(fast_log<Base::kTwo>(Real{1024}), 10);
}

TEST(FastLog, IsAccurateOverAllNormalNumbers) {
  expect_fast_logs_within_four_ulps<float>();
  expect_fast_logs_within_four_ulps<double>();
}

TEST(MulModShim, AgreesWithMulMod64) {
  std::mt19937_64 random(5);
  for (int i = 0; i < 30'000; ++i) {
    const u64 a = edgy_limb(random), b = edgy_limb(random);
    const u64 m = std::max<u64>(1, edgy_limb(random) >> (i % 2 == 0 ? 0 : random() % 64));
    ASSERT_EQ(bench::mulmod_shim(a, b, m), MulMod64(a, b, m)) << a << " " << b << " " << m;
  }
}

}  // namespace
}  // namespace bydiv::auxiliary
