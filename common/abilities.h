// What a device can search. A worker states this when it registers, and is given only work that
// fits.
#pragma once

#include <optional>
#include <string>

#include "common/block.h"

namespace bydiv {

// The defaults are those of release 0.1, whose workers state none.
struct Abilities {
  u32 methods = bit(Method::kLadder) | bit(Method::kStepper);
  u32 forms = bit(Form::kMersenne) | bit(Form::kComposite);
  int divisor_bits = 128;  // it takes divisors below 2 to this power

  [[nodiscard]] static constexpr u32 bit(Method method) { return 1U << static_cast<int>(method); }
  [[nodiscard]] static constexpr u32 bit(Form::Kind kind) { return 1U << kind; }

  // Every method, form and width of this release.
  [[nodiscard]] static constexpr Abilities all() {
    return {bit(Method::kLadder) | bit(Method::kStepper) | bit(Method::kLattice),
            (1U << Form::kKinds) - 1, kMaxDivisorBits};
  }

  [[nodiscard]] bool knows(Method method) const { return (methods & bit(method)) != 0; }
  [[nodiscard]] bool knows(Form form) const { return (forms & bit(form.kind())) != 0; }
  [[nodiscard]] bool can_search(const Block& block, Method method) const {
    return knows(method) && knows(block.form) &&
           bit_length(divisor_hull(block).last) <= divisor_bits;
  }

  friend bool operator==(const Abilities&, const Abilities&) = default;
};

// Why no device can search the block, naming the limit that it exceeds; nothing if one can.
[[nodiscard]] std::optional<std::string> why_unsearchable(const Block& block,
                                                          std::optional<Method> method = {});

}  // namespace bydiv
