// Finds the finished units on which results rest.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "coordinator/leasing/units.h"

namespace bydiv {

// Results as exponents and ranges. Many share a range, and there may be millions.
struct ResultRanges {
  struct Entry {
    u64 exponent = 0;
    u32 range = 0;  // into `ranges`
  };

  Form form;
  std::vector<Range> ranges = {};
  std::vector<Entry> entries = {};  // by exponent

  [[nodiscard]] Block block(size_t entry) const {
    return {Exponents::one(entries[entry].exponent), ranges[entries[entry].range], form};
  }
};

// Calls visit(unit, finished_at, entries) for each unit that searched a part of some entries, with
// their positions in ascending order.
using UnitVisitor = std::function<void(const Unit&, Seconds, std::span<const size_t>)>;
void for_each_unit_behind(Connection& db, const ResultRanges& results, const UnitVisitor& visit);

}  // namespace bydiv
