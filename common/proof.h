// Evidence that ranges were searched, which anyone can check without the database or a GPU.
// docs/proofs.md has the reasoning and the file format.
#pragma once

#include <string>
#include <vector>

#include "common/block.h"

namespace bydiv {

struct Proof {
  // What its hits are. The values are sent in messages.
  enum class Kind {
    kLinear,   // every witness at the level
    kLattice,  // of those, the ones that a lattice pass tests
    kShort,    // every factor: the ranges hold too few witnesses, and are searched again instead
  };

  struct Part {
    Block block;            // without classes
    std::vector<Hit> hits;  // ascending
  };

  Kind kind = Kind::kLinear;
  int level = kNoWitnesses;
  std::vector<Part> parts;  // of one form
};

// With this many witnesses to expect, a proof shows a loss of half with room to spare. Proofs are
// made with this many or up to twice as many.
inline constexpr double kProofWitnesses = 200;

// Limits that keep a check below a second.
inline constexpr double kMaxShortProofK = 200'000;
inline constexpr size_t kMaxProofExponents = 1 << 22;
inline constexpr size_t kMaxProofParts = 4096;  // and the exponents of a lattice proof
inline constexpr size_t kMaxProofHits = 10'000;

// A witness that is a factor is no evidence, since it may have been known before.
[[nodiscard]] bool is_evidence(const Block& block, const Hit& witness, Proof::Kind kind, int level);

struct ProofCheck {
  std::string fault;  // empty if the proof holds
  double expected_hits = 0;
  // The smallest share of the work whose omission would have failed the proof 99 times in 100.
  double shown_loss = 1;
};

// An honest search fails with a chance below 10^-6. So does, always, a proof that is too weak to
// show a loss of half.
[[nodiscard]] ProofCheck check_proof(const Proof& proof);

}  // namespace bydiv
