#include "cli/gimps/proof_file.h"

#include <spdlog/spdlog.h>

#include <cmath>

#include "common/cost.h"
#include "formats/gimps/proof_line.h"
#include "formats/text/line_reader.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

// Such as "M86000063, bits 67:68" or "about 1000 numbers from M3000000019 to ..., bits 64:65".
std::string describe_proved(const Proof& proof) {
  const Block& first = proof.parts.front().block;
  Interval<u64> span = first.exponents.span;
  double count = 0;
  for (const Proof::Part& part : proof.parts) {
    const Interval<u64> more = part.block.exponents.span;
    span = {std::min(span.first, more.first), std::max(span.last, more.last)};
    count += exponent_count(part.block);
  }
  std::string words = first.form.name(span.first);
  if (span.last != span.first) {
    words = fmt::format("about {:.0f} of {} to {}", count, words, first.form.name(span.last));
  }
  std::vector<std::string> ranges;
  for (const Proof::Part& part : proof.parts) {
    const auto [low, high] = part.block.range.span;
    ranges.push_back(part.block.range.axis == Range::Axis::kK
                         ? fmt::format("k {}:{}", low, high)
                         : fmt::format("bits {}:{}", bit_length(low) - 1, bit_length(high)));
  }
  return fmt::format("{}, {}", words, fmt::join(ranges, " or "));
}

std::vector<Cell> proof_row(u64 line, const Proof& proof, const ProofCheck& check) {
  size_t hits = 0;
  for (const Proof::Part& part : proof.parts) hits += part.hits.size();
  const bool holds = check.fault.empty();
  const bool counted = proof.kind != Proof::Kind::kShort;
  const double loss = std::ceil(100 * check.shown_loss);
  return {line,
          describe_proved(proof),
          kind_word(proof.kind),
          counted ? Cell(hits) : Cell(),
          counted && check.expected_hits > 0 ? Cell(std::round(check.expected_hits)) : Cell(),
          holds ? Cell(loss / 100).shown_as(counted ? fmt::format("{}% or more", loss) : "any")
                : Cell(),
          holds};
}

}  // namespace

void verify_proof_file(const std::string& path, Format format) {
  LineReader lines(path, kMaxProofLineBytes);
  if (lines.preview().starts_with("SQLite format")) {
    throw InputError(fmt::format("{0} is a database: run 'bydiv verify --db {0}'", path));
  }
  Output output(format);
  output.table("proofs",
               {"line", "work", "kind", "witnesses", "expected", "skipped_work_shown", "holds"});
  u64 proofs = 0;
  u64 failed = 0;
  std::optional<InputError> unreadable;
  while (const auto line = lines.next()) {
    if (trim(*line).empty() || trim(*line).starts_with('#')) continue;
    try {
      const Proof proof = parse_proof(*line);
      const ProofCheck check = check_proof(proof);
      output.row(proof_row(lines.line_number(), proof, check));
      ++proofs;
      if (check.fault.empty()) continue;
      ++failed;
      spdlog::error("{}", lines.error("the proof does not hold: " + check.fault).what());
    } catch (const InputError& fault) {
      // A file that starts with something else is not a proof file at all.
      if (proofs == 0) throw lines.error(fault.what());
      spdlog::error("{}", lines.error(fault.what()).what());
      if (!unreadable) unreadable = lines.error(fault.what());
    }
  }
  if (proofs == 0) throw InputError(fmt::format("{} holds no proof", lines.name()));
  output.field("problems", failed + (unreadable ? 1 : 0));
  output.finish();
  if (failed > 0) {
    throw std::runtime_error(
        fmt::format("{} failed verification: {} of {} proofs", lines.name(), failed, proofs));
  }
  if (unreadable) throw InputError(*unreadable);
}

}  // namespace bydiv
