#include "kernels/hits.h"

#include <fmt/format.h>

#include <span>

#include "common/errors.h"
#include "common/modular.h"
#include "common/verifier.h"
#include "kernels/threads.h"

namespace bydiv {
namespace {

Findings sort_ascending_hits(const Task& task, std::span<const Hit> hits) {
  Findings findings;
  // Listing the exponent spares the verifier a test of its primality.
  Block block{Exponents::list({2}), task.block.range, task.block.composite};
  for (const Hit& hit : hits) {
    block.exponents.span = {hit.exponent, hit.exponent};
    block.exponents.listed[0] = hit.exponent;
    const u128 residue = pow2_mod(hit.exponent, hit.divisor);
    const u128 limit = task.witness_bits < kNoWitnesses ? hit.divisor >> task.witness_bits : 0;
    if (residue / 2 > limit) {
      throw DeviceError(fmt::format("the device computed a wrong residue of 2^{} modulo {}",
                                    hit.exponent, hit.divisor));
    }
    const bool factor = residue == 1 && check_factor(block, hit) == Verdict::kValid;
    if (factor) findings.factors.push_back(hit);
    // A factor of a prime exponent has passed every other test of a witness.
    if (residue <= limit && ((factor && !block.composite) ||
                             check_witness(block, hit, task.witness_bits) == Verdict::kValid)) {
      findings.witnesses.push_back(hit);
    }
  }
  return findings;
}

}  // namespace

Findings sort_hits(const Task& task, std::vector<Hit> hits, int threads) {
  std::ranges::sort(hits);
  if (std::ranges::adjacent_find(hits) != hits.end()) {
    throw DeviceError("the device tested a candidate twice");
  }
  constexpr size_t kHitsWorthAThread = 256;
  const size_t count = std::clamp<size_t>(hits.size() / kHitsWorthAThread, 1, threads);
  std::vector<Findings> parts(count);
  on_threads(static_cast<int>(count), [&](int part) {
    parts[part] = sort_ascending_hits(task, {hits.data() + hits.size() * part / count,
                                             hits.data() + hits.size() * (part + 1) / count});
  });
  Findings all;
  for (const Findings& part : parts) {
    all.factors.insert(all.factors.end(), part.factors.begin(), part.factors.end());
    all.witnesses.insert(all.witnesses.end(), part.witnesses.begin(), part.witnesses.end());
  }
  return all;
}

}  // namespace bydiv
