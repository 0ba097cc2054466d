#include "kernels/host/hits.h"

#include <fmt/format.h>

#include <span>

#include "common/base/errors.h"
#include "common/base/threads.h"
#include "common/verifier.h"

namespace bydiv {
namespace {

Findings sort_ascending_hits(const Task& task, std::span<const Hit> hits) {
  Findings findings;
  // Listing the exponent spares the verifier a test of its primality.
  Block block = with_exponents(task.block, Exponents::list({2}));
  block.classes = task.block.classes;
  for (const Hit& hit : hits) {
    block.exponents.span = {hit.exponent, hit.exponent};
    block.exponents.listed[0] = hit.exponent;
    const u256 residue = block.form.residue(hit.divisor, hit.exponent);
    const u256 limit = task.witness_bits < kNoWitnesses ? hit.divisor >> task.witness_bits : 0;
    if (residue / 2 > limit) {
      throw Miscomputed(fmt::format("the device computed a wrong residue for {} modulo {}",
                                    block.form.name(hit.exponent), hit.divisor));
    }
    const bool factor = residue == 1 && check_factor(block, hit) == Verdict::kValid;
    if (factor) findings.factors.push_back(hit);
    const bool witness =
        factor
            ? factor_is_witness(block.form, hit, task.witness_bits)
            : residue <= limit && check_witness(block, hit, task.witness_bits) == Verdict::kValid;
    if (witness) findings.witnesses.push_back(hit);
  }
  return findings;
}

}  // namespace

Findings sort_hits(const Task& task, std::vector<Hit> hits, int threads) {
  std::ranges::sort(hits);
  if (std::ranges::adjacent_find(hits) != hits.end()) {
    throw Miscomputed("the device tested a candidate twice");
  }
  constexpr size_t kHitsWorthAThread = 256;
  const size_t count = std::clamp<size_t>(hits.size() / kHitsWorthAThread, 1, threads);
  std::vector<Findings> parts(count);
  on_threads(static_cast<int>(count), [&](int part) {
    parts[part] = sort_ascending_hits(task, {hits.data() + hits.size() * part / count,
                                             hits.data() + hits.size() * (part + 1) / count});
  });
  Findings all;
  for (Findings& part : parts) append_findings(all, std::move(part));
  return all;
}

}  // namespace bydiv
