#include "formats/gimps/proof_line.h"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "common/base/errors.h"
#include "common/math/numbers.h"
#include "common/math/primality.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

using ProofJson = nlohmann::ordered_json;

constexpr int kProofVersion = 1;
constexpr std::array<std::string_view, 3> kProofKinds{"linear", "lattice", "short"};

const char* hits_key(Proof::Kind kind) {
  return kind == Proof::Kind::kShort ? "factors" : "witnesses";
}

const char* list_key(Exponents::Selection selection) {
  return selection == Exponents::Selection::kOnlyListed ? "only" : "except";
}

ProofJson format_part(const Proof::Part& part, Proof::Kind kind) {
  const auto& [span, selection, listed] = part.block.exponents;
  ProofJson object{{"exponent", fmt::to_string(span.first)}};
  if (span.last != span.first) object["last_exponent"] = fmt::to_string(span.last);
  if (selection != Exponents::Selection::kAll) {
    std::vector<u64> steps;
    steps.reserve(listed.size());
    u64 previous = span.first;
    for (const u64 exponent : listed) steps.push_back(exponent - std::exchange(previous, exponent));
    object[list_key(selection)] = fmt::format("{}", fmt::join(steps, " "));
  }

  const Interval<u256> range = part.block.range.span;
  if (part.block.range.axis == Range::Axis::kK) {
    object["k_first"] = to_decimal(range.first);
    object["k_last"] = to_decimal(range.last);
  } else {
    object["bitlo"] = bit_length(range.first) - 1;
    object["bithi"] = bit_length(range.last);
  }

  std::vector<std::string> steps;
  u64 exponent = span.first;
  u256 k = 0;
  for (const Hit& hit : part.hits) {
    std::string move;
    if (hit.exponent != exponent) {
      move = fmt::format("{}:", hit.exponent - std::exchange(exponent, hit.exponent));
      k = 0;
    }
    const u256 previous = std::exchange(k, part.block.form.last_k(hit.divisor, exponent));
    steps.push_back(move + to_decimal(k - previous));
  }
  object[hits_key(kind)] = fmt::format("{}", fmt::join(steps, " "));
  return object;
}

std::string proof_text(const ProofJson& object, const char* key) {
  const auto member = object.find(key);
  if (member == object.end()) throw InputError(fmt::format(R"(the proof has no "{}")", key));
  if (member->is_string()) return member->get<std::string>();
  if (member->is_number_unsigned()) return member->dump();
  throw InputError(fmt::format(R"("{}" must be a string or a whole number)", key));
}

u256 proof_number(const ProofJson& object, const char* key, u256 most) {
  return parse_number(proof_text(object, key), key, most);
}

template <class Visit>
void for_each_step(const std::string& steps, const Visit& visit) {
  for (const auto step : absl::StrSplit(to_absl(steps), ' ', absl::SkipEmpty())) {
    visit(std::string_view(step.data(), step.size()));
  }
}

Exponents parse_proof_exponents(const ProofJson& object, Form form) {
  const Interval<u64> limits = form.exponent_limits();
  Exponents exponents =
      Exponents::one(static_cast<u64>(proof_number(object, "exponent", limits.last)));
  Interval<u64>& span = exponents.span;
  if (object.contains("last_exponent")) {
    span.last = static_cast<u64>(proof_number(object, "last_exponent", limits.last));
  }
  if (span.last < span.first) throw InputError("the exponents of a range are reversed");
  for (const u64 end : {span.first, span.last}) {
    if (!form.takes_exponent(end)) {
      throw InputError(fmt::format("{} is not an exponent of a {} number", end, form.word()));
    }
  }
  for (const auto selection :
       {Exponents::Selection::kOnlyListed, Exponents::Selection::kExceptListed}) {
    if (!object.contains(list_key(selection))) continue;
    if (std::exchange(exponents.selection, selection) != Exponents::Selection::kAll) {
      throw InputError(R"(a range has both "only" and "except")");
    }
    u64 exponent = span.first;
    for_each_step(proof_text(object, list_key(selection)), [&](std::string_view text) {
      const auto step = static_cast<u64>(parse_number(text, "step", span.last - exponent));
      if (step == 0 && !exponents.listed.empty()) throw InputError("an exponent is listed twice");
      exponents.listed.push_back(exponent += step);
    });
    if (exponents.listed.empty()) throw InputError("a list of exponents is empty");
  }
  if (const auto other =
          form.prime_exponents() ? first_composite(exponents.listed) : std::nullopt) {
    throw InputError(fmt::format("exponent {} is not prime", *other));
  }
  return exponents;
}

Range parse_proof_range(const ProofJson& object) {
  if (object.contains("k_first")) {
    const Interval<u256> k{proof_number(object, "k_first", kMaxU256),
                           proof_number(object, "k_last", kMaxU256)};
    if (k.first > 0 && k.first <= k.last) return {Range::Axis::kK, k};
  } else {
    const auto low = static_cast<int>(proof_number(object, "bitlo", kMaxDivisorBits));
    const auto high = static_cast<int>(proof_number(object, "bithi", kMaxDivisorBits));
    if (low < high) return Range::bits(low, high);
  }
  throw InputError("a range of the proof is empty");
}

Proof::Part parse_part(const ProofJson& object, Form form, Proof::Kind kind) {
  Proof::Part part{{parse_proof_exponents(object, form), parse_proof_range(object), form}, {}};
  u64 exponent = part.block.exponents.span.first;
  const u64 last = part.block.exponents.span.last;
  u256 k = 0;
  for_each_step(proof_text(object, hits_key(kind)), [&](std::string_view step) {
    if (const size_t colon = step.find(':'); colon != std::string_view::npos) {
      exponent += static_cast<u64>(parse_number(step.substr(0, colon), "step", last - exponent));
      step.remove_prefix(colon + 1);
      k = 0;
    }
    k = k + parse_number(step, "step", kMaxU256 - k);
    part.hits.push_back({exponent, form.divisor(k, exponent)});
  });
  return part;
}

Form parse_proof_form(const std::string& word) {
  for (int kind = 0; kind < Form::kKinds; ++kind) {
    const Form form(static_cast<Form::Kind>(kind));
    if (equals_ignoring_case(form.word(), word)) return form;
  }
  throw InputError(fmt::format("the form '{}' is unknown", excerpt(word)));
}

ProofJson parse_proof_object(std::string_view text) {
  // Deeper values are dropped as they are read: a proof has none, and copying them would recurse.
  const auto shallow = [](int depth, ProofJson::parse_event_t, ProofJson&) { return depth <= 3; };
  ProofJson line = ProofJson::parse(text, shallow, false);
  if (!line.is_object() || !line.contains("proof_version")) {
    throw InputError(fmt::format("'{}' is not a whole proof", excerpt(text)));
  }
  return line;
}

}  // namespace

std::string_view kind_word(Proof::Kind kind) { return kProofKinds.at(static_cast<size_t>(kind)); }

std::string format_proof(const Proof& proof) {
  ProofJson line{{"proof_version", kProofVersion},
                 {"form", proof.parts.at(0).block.form.word()},
                 {"kind", kind_word(proof.kind)}};
  if (proof.kind != Proof::Kind::kShort) line["level"] = proof.level;
  for (const Proof::Part& part : proof.parts)
    line["ranges"].push_back(format_part(part, proof.kind));
  return line.dump();
}

Proof parse_proof(std::string_view text) {
  const ProofJson line = parse_proof_object(text);
  if (const u256 version = proof_number(line, "proof_version", kMaxU64); version != kProofVersion) {
    throw InputError(fmt::format("the proof is of version {}, and this bydiv knows version {}",
                                 version, kProofVersion));
  }
  const std::string kind = proof_text(line, "kind");
  const auto known = std::ranges::find(kProofKinds, lower_case(kind));
  if (known == kProofKinds.end()) {
    throw InputError(fmt::format("this bydiv does not know proofs of kind '{}'", excerpt(kind)));
  }
  Proof proof;
  proof.kind = static_cast<Proof::Kind>(known - kProofKinds.begin());
  if (proof.kind != Proof::Kind::kShort) {
    proof.level = static_cast<int>(proof_number(line, "level", kNoWitnesses));
  }
  const Form form = parse_proof_form(proof_text(line, "form"));
  const auto ranges = line.find("ranges");
  if (ranges == line.end() || !ranges->is_array() || ranges->empty()) {
    throw InputError(R"(the proof has no "ranges")");
  }
  for (const ProofJson& range : *ranges) proof.parts.push_back(parse_part(range, form, proof.kind));
  return proof;
}

}  // namespace bydiv
