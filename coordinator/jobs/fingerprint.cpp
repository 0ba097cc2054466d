#include "coordinator/jobs/fingerprint.h"

#include <fmt/format.h>

#include <utility>

#include "coordinator/ledger/geometry.h"
#include "coordinator/store/encoding.h"

namespace bydiv {
namespace {

// The canonical form of the rules: a tag for each one that is on, in this order. The tags are a
// stored format and are never shown. A new rule adds a tag; none may be reworded or moved.
std::string canonical_rules(const JobSpec& spec) {
  const std::pair<bool, std::string> tags[] = {
      {spec.block.form == Form::kComposite, "composite"},
      {spec.after_factor == AfterFactor::kStop, "stop at first"},
      {spec.skip_factored, "skip factored"},
      {spec.method == Method::kLadder, "ladder"},
      {spec.method == Method::kStepper, "stepper"},
      {spec.witness_bits.has_value(),
       fmt::format("witness bits {}", spec.witness_bits.value_or(0))},
      {spec.assigned, "work file"},
      {spec.method == Method::kLattice, "lattice"},
      {spec.after_factor == AfterFactor::kFinishLevel, "finish level"},
      {spec.is_campaign(), fmt::format("campaign {}", static_cast<int>(spec.campaign))},
  };
  std::string rules;
  for (const auto& [on, tag] : tags) {
    if (on) rules += ", " + tag;
  }
  return rules;
}

}  // namespace

std::string fingerprint_of(const JobSpec& spec, const ExponentSet& list) {
  std::string identity = identity_of(spec.block) + canonical_rules(spec);
  if (spec.has_list()) {
    list.for_each_part([&](std::vector<u64> part) {
      const Block block = with_exponents(spec.block, Exponents::list(std::move(part)));
      identity += sha256_hex(identity_of(tidy(block).value()));
    });
  }
  return sha256_hex(identity);
}

}  // namespace bydiv
