#include "coordinator/ledger/windows.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/cost.h"
#include "coordinator/ledger/ledger.h"

namespace bydiv {
namespace {

constexpr size_t kStrata = 32;
constexpr size_t kExponentsInSample = 64;

// The last exponent of each stratum but the last. The strata of a list hold equally many exponents.
// Those of a span have equal ratios, since the work of a bit level falls like 1/p.
u64 stratum_end(const Exponents& exponents, size_t stratum) {
  if (is_list(exponents)) return exponents.listed[exponents.listed.size() * stratum / kStrata - 1];
  const auto [first, last] = exponents.span;
  const double log_ratio =
      std::log1p(static_cast<double>(last - first) / static_cast<double>(first));
  return first + static_cast<u64>(static_cast<double>(first) *
                                  std::expm1(log_ratio * static_cast<double>(stratum) / kStrata));
}

// Some exponents that follow each other, from the middle of the block.
Block sample_of(const Block& block) {
  const Exponents& exponents = block.exponents;
  const double share = kExponentsInSample / exponent_count(block);
  if (share >= 0.5) return block;
  if (is_list(exponents)) {
    const size_t middle = exponents.listed.size() / 2;
    return piece(block, Cut::kExponents,
                 {exponents.listed[middle], exponents.listed[middle + kExponentsInSample - 1]});
  }
  const u64 middle = exponents.span.first + (exponents.span.last - exponents.span.first) / 2;
  const auto width = static_cast<u64>(exponents.span.size() * share);
  // As a list, its exponents are counted. Those of a span would be estimated.
  std::vector<u64> listed =
      list_exponents(piece(block, Cut::kExponents, {middle, middle + width - 1}));
  if (listed.empty()) return block;
  return tidy(with_exponents(block, Exponents::list(std::move(listed)))).value();
}

}  // namespace

Halves split_off_window(Connection& db, const Block& block, WindowSize size) {
  const Exponents& exponents = block.exponents;
  // Only the rows near a list's exponents are read, so its length bounds them too.
  const auto most_listed = static_cast<size_t>(size.rows);
  if (is_single(block) || (is_list(exponents) && exponents.listed.size() <= most_listed)) {
    return {block, std::nullopt};
  }
  u64 last = last_exponent_within_rows(db, block, size.rows);
  if (size.factors) {
    last = db.find<u64>(
                 "SELECT exponent FROM factor WHERE exponent BETWEEN ? AND ? "
                 "ORDER BY exponent LIMIT 1 OFFSET ?",
                 exponents.span.first, last, *size.factors)
               .value_or(last);
  }
  if (is_list(exponents)) last = std::max(last, exponents.listed[most_listed - 1]);
  return split_after(block, Cut::kExponents, last);
}

void for_each_window(Connection& db, const Block& block, WindowSize size,
                     const std::function<void(const Block&)>& visit) {
  for (std::optional<Block> rest = block; rest;) {
    Halves halves = split_off_window(db, *rest, size);
    visit(halves.head.value());
    rest = std::move(halves.tail);
  }
}

std::vector<Stratum> strata_of(const Block& block) {
  if (is_single(block) || exponent_count(block) <= kStrata * kExponentsInSample)
    return {{block, block}};
  std::vector<Stratum> strata;
  const Interval<u64> span = block.exponents.span;
  u64 first = span.first;
  for (size_t i = 1; i <= kStrata; ++i) {
    const u64 last = i == kStrata ? span.last : stratum_end(block.exponents, i);
    if (last < first) continue;
    if (auto whole = tidy_piece(block, Cut::kExponents, {std::exchange(first, last + 1), last})) {
      Block sample = sample_of(*whole);
      strata.push_back({std::move(*whole), std::move(sample)});
    }
  }
  return strata;
}

}  // namespace bydiv
