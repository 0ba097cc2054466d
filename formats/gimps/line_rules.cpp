#include "formats/gimps/line_rules.h"

#include "common/gimps/assignment_rules.h"

namespace bydiv {
namespace {

// The k of one of mfaktc's stages: 250 million in each of its 4620 classes.
constexpr double kStageK = 250e6 * 4620;

}  // namespace

std::vector<Assignment> LineRules::stages_of(const Assignment& line) const {
  if (!stages || line.k) return {line};
  const Block block = line.block();
  const auto k_below = [&](int bits) {
    return static_cast<double>(block.form.last_k(u256::ones(bits) | 1, block.exponents.span.first));
  };
  std::vector<Assignment> parts;
  for (int low = line.bit_lo; low < line.bit_hi; low = parts.back().bit_hi) {
    Assignment& part = parts.emplace_back(line);
    part.bit_lo = low;
    part.bit_hi = low + 1;
    while (part.bit_hi < line.bit_hi && k_below(part.bit_hi + 1) - k_below(low) <= kStageK) {
      ++part.bit_hi;
    }
  }
  return parts;
}

bool LineRules::settles(const ResultLine& result, const Assignment& line) const {
  const Assignment& done = result.assignment;
  if (done.k != line.k || done.bit_lo != line.bit_lo || done.bit_hi > line.bit_hi) return false;
  const AfterFactor rule = rule_for(line, after_factor);
  if (!result.range_complete && rule != AfterFactor::kStop) return false;
  return done.bit_hi == line.bit_hi || stages ||
         (rule == AfterFactor::kFinishLevel && !result.factors.empty());
}

std::optional<Assignment> LineRules::rest_of(const Assignment& line,
                                             const ResultLine& result) const {
  const bool ends_here =
      !result.factors.empty() && rule_for(line, after_factor) != AfterFactor::kContinue;
  if (ends_here || result.assignment.bit_hi == line.bit_hi) return std::nullopt;
  Assignment rest = line;
  rest.bit_lo = result.assignment.bit_hi;
  return rest;
}

}  // namespace bydiv
