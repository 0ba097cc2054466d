// What a user asks for: the same type from the command line to the database.
#pragma once

#include <optional>

#include "common/cost.h"

namespace bydiv {

struct JobSpec {
  // With kOnlyListed it holds no list: that travels beside it, as an ExponentSet.
  Block block;
  std::optional<Method> method = {};
  bool stop_at_first = false;
  bool skip_factored = false;
  std::optional<int> witness_bits = {};
  // GIMPS work, of one exponent. Its result bears this program's name, so imports do not count.
  bool assigned = false;

  [[nodiscard]] bool has_list() const {
    return block.exponents.selection == Exponents::Selection::kOnlyListed;
  }
  [[nodiscard]] Method method_for(const Block& part) const {
    return method ? *method : cheaper_method(part);
  }
  // A job with a witness level of its own must count every witness itself.
  [[nodiscard]] bool uses_ledger() const { return !witness_bits; }
};

}  // namespace bydiv
