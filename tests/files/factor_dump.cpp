// Prints COUNT true factors as the rows "p,k" of a mersenne.ca dump, for tests/files/measure.
//
// If p = 3 mod 4 and 2p + 1 are both prime, 2p + 1 divides 2^p - 1, so a sieve finds factors by the
// million. One row in ten has a factor above 2^64, which costs far more to verify.
#include <fmt/format.h>

#include <vector>

#include "common/modular.h"
#include "common/numbers.h"
#include "common/primality.h"

namespace bydiv {
namespace {

constexpr u64 kSieveDepth = 1 << 19;
constexpr u64 kSegment = 1 << 20;

// Entry i tells whether p = start + 4i or 2p + 1 has a small factor.
std::vector<char> sieve_segment(u64 start, const std::vector<u64>& odd_primes) {
  std::vector<char> struck(kSegment);
  for (const u64 s : odd_primes) {
    const u64 half = (s + 1) / 2;
    for (const u64 residue : {s, s - half}) {
      for (u64 i = (residue + s - start % s) * half * half % s; i < kSegment; i += s) struck[i] = 1;
    }
  }
  return struck;
}

// Requires start = 3 mod 4, above kSieveDepth.
void print_rows(u64 start, u64 count) {
  const std::vector<u64> odd_primes = primes_in({3, kSieveDepth});
  for (; count > 0; start += 4 * kSegment) {
    const std::vector<char> struck = sieve_segment(start, odd_primes);
    for (u64 i = 0; i < kSegment && count > 0; ++i) {
      if (struck[i] != 0) continue;
      const u64 p = start + 4 * i;
      const u128 q = u128{p} * 2 + 1;
      if (q > kSieveDepth * kSieveDepth && !(is_prime(p) && pow2_mod(p, q) == 1)) continue;
      fmt::print("{},1\n", p);
      --count;
    }
  }
}

}  // namespace
}  // namespace bydiv

int main(int argc, char** argv) try {
  using namespace bydiv;
  const auto count =
      static_cast<u64>(parse_number(argc == 2 ? argv[1] : "", "COUNT", 1'000'000'000));
  print_rows(1'000'000'003, count - count / 10);
  print_rows((u64{1} << 63) + 3, count / 10);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
