#include "coordinator/jobs/estimates.h"

#include <algorithm>
#include <cmath>

#include "coordinator/jobs/level_order.h"
#include "coordinator/jobs/remaining_work.h"
#include "coordinator/ledger/expected_factors.h"
#include "coordinator/ledger/windows.h"

namespace bydiv {
namespace {

bool heeds_factors(const JobSpec& spec) { return spec.skip_factored || spec.ends_after_factor(); }

Amount scaled(const Amount& amount, double by) {
  return {amount.cost * by, amount.k * by, amount.ghz_days * by};
}

std::vector<Block> wanted_of(Connection& db, const Job& job, const std::vector<Block>& blocks) {
  std::vector<Block> wanted;
  for (const Block& block : blocks) {
    if (auto left = without_factored(db, job, block)) wanted.push_back(std::move(*left));
  }
  return wanted;
}

// A campaign spends its time on the last levels, which an exponent reaches only without a factor
// below. From a bits to b bits, the chance of that is about a/b.
Amount amount_to_search(const JobSpec& spec, const Block& block) {
  const Amount amount = planned_amount(spec, block);
  if (!spec.is_campaign()) return amount;
  const double from = std::max(bit_length(block.range.span.first),
                               bit_length(block.form.step(block.exponents.span.first)));
  return scaled(amount, std::min(1.0, from / bit_length(block.range.span.last)));
}

void add_levels(const JobSpec& spec, const Block& gap, Forecast& forecast) {
  double surviving = 1;
  for (std::optional<Block> rest = gap; rest;) {
    const int end_bits = bit_length(rest->range.span.first);
    Halves halves = split_after(*rest, Cut::kRange, u256::ones(end_bits));
    rest = std::move(halves.tail);
    const auto level = with_small_enough_exponents(halves.head.value());
    if (!level) continue;
    const double factors = expected_factors(*level);
    const Amount amount = scaled(planned_amount(spec, *level), surviving);
    PlannedLevel& planned = forecast.levels[end_bits - 1];
    planned.exponents += surviving * exponent_count(*level);
    planned.factors += surviving * factors;
    planned.amount += amount;
    forecast.left += amount;
    surviving *= std::exp(-factors / std::max(1.0, exponent_count(gap)));
  }
}

}  // namespace

Amount planned_amount(const JobSpec& spec, const Block& block) {
  const Method method = spec.method_for(block);
  Amount amount = amount_of(block, method);
  if (!spec.method && method == Method::kLadder && spec.uses_ledger()) {
    amount.cost *= lattice_saving(block);
  }
  return amount;
}

PieceEstimate estimate_piece(Connection& db, const Job& job, const Block& block, bool rough) {
  const JobSpec& spec = job.spec;
  if (!rough && (!heeds_factors(spec) || is_single(block))) {
    return {amount_to_search(spec, block), turn_of(spec, block)};
  }
  // A rough piece starts with the turn of its top level, and the samples can only bring it forward.
  const auto& [start, end] = block.range.span;
  const Interval<u256> top{std::max(start, end - (end >> 1)), end};
  PieceEstimate estimate{{}, turn_of(spec, rough ? piece(block, Cut::kRange, top) : block)};
  for (const auto& [whole, sample] : strata_of(block)) {
    const double weight = exponent_count(whole) / std::max(1.0, exponent_count(sample));
    const auto open = rough ? survey(db, job, sample).possible : std::vector{sample};
    for (const Block& wanted : wanted_of(db, job, open)) {
      estimate.amount += scaled(amount_to_search(spec, wanted), weight);
      estimate.turn = std::min(estimate.turn, turn_of(spec, wanted));
    }
  }
  return estimate;
}

void add_to_forecast(Connection& db, const Job& job, const Block& part, Forecast& forecast) {
  const JobSpec& spec = job.spec;
  WindowSize size;
  if (heeds_factors(spec)) size.factors = size.rows;
  for_each_window(db, part, size, [&](const Block& window) {
    for (const Block& wanted : wanted_of(db, job, survey(db, job, window).possible)) {
      if (spec.is_campaign()) {
        add_levels(spec, wanted, forecast);
      } else {
        forecast.left += planned_amount(spec, wanted);
      }
    }
  });
}

}  // namespace bydiv
