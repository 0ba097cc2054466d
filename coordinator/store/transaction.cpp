#include "coordinator/store/transaction.h"

#include <openssl/rand.h>

namespace bydiv {

Random::Random(std::optional<u64> seed) {
  if (seed) seeded_.emplace(*seed);
}

u64 Random::next() {
  if (seeded_) return (*seeded_)();
  u64 value = 0;
  if (RAND_bytes(reinterpret_cast<unsigned char*>(&value), sizeof value) != 1) {
    throw std::runtime_error("the system has no random numbers");
  }
  return value;
}

i64 Random::token() { return static_cast<i64>(std::max<u64>(next() >> 1, 1)); }

double Random::fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

}  // namespace bydiv
