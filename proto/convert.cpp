#include "proto/convert.h"

#include <fmt/format.h>

#include <array>

#include "common/base/errors.h"
#include "common/lattice.h"
#include "common/limits.h"
#include "common/math/primality.h"
#include "proto/bydiv/v1/results.pb.h"
#include "proto/bydiv/v1/worker.pb.h"

namespace bydiv {
namespace {

void require(bool condition, const char* complaint) {
  if (!condition) throw InputError(complaint);
}

// The wire's enumerators have the values of ours.
static_assert(v1::Exponents::SELECTION_ONLY_LISTED == int(Exponents::Selection::kOnlyListed));
static_assert(v1::Exponents::SELECTION_EXCEPT_LISTED == int(Exponents::Selection::kExceptListed));
static_assert(v1::Block::AXIS_K == int(Range::Axis::kK));
static_assert(v1::Lease::CUT_EXPONENTS == int(Cut::kExponents));
static_assert(v1::Lease::CUT_CLASSES == int(Cut::kClasses));
static_assert(v1::FORM_WAGSTAFF == int(Form::kWagstaff) && v1::FORM_FERMAT == int(Form::kFermat));
static_assert(v1::Form_ARRAYSIZE == Form::kKinds);
static_assert(v1::METHOD_LATTICE == int(Method::kLattice) + 1);  // METHOD_AUTO comes first

u256 from_words(const std::array<u64, 4>& words) {
  return u256::of_halves(u128{words[3]} << 64 | words[2], u128{words[1]} << 64 | words[0]);
}

}  // namespace

void to_proto(u256 value, v1::Uint128* out) {
  out->set_low(value.word(0));
  out->set_high(value.word(1));
  out->set_third(value.word(2));
  out->set_fourth(value.word(3));
}

void to_proto(Interval<u256> span, v1::Span* out) {
  to_proto(span.first, out->mutable_first());
  to_proto(span.last, out->mutable_last());
}

void to_proto(const Exponents& exponents, v1::Exponents* out) {
  out->Clear();
  out->set_first(exponents.span.first);
  out->set_last(exponents.span.last);
  out->set_selection(static_cast<v1::Exponents::Selection>(exponents.selection));
  u64 previous = 0;
  for (const u64 exponent : exponents.listed) {
    out->add_gaps(exponent - previous);
    previous = exponent;
  }
}

void to_proto(const Block& block, v1::Block* out) {
  to_proto(block.exponents, out->mutable_exponents());
  out->set_axis(static_cast<v1::Block::Axis>(block.range.axis));
  to_proto(block.range.span, out->mutable_range());
  set_form(block.form, out);
  if (block.classes) to_proto(*block.classes, out->mutable_classes());
}

void to_proto(const Assignment& assignment, v1::GimpsAssignment* out) {
  out->set_exponent(assignment.exponent);
  out->set_bit_lo(assignment.bit_lo);
  out->set_bit_hi(assignment.bit_hi);
  out->set_id(assignment.id);
  out->set_form(to_proto(assignment.form));
  if (assignment.k) to_proto(*assignment.k, out->mutable_k());
  out->mutable_known_factors()->Assign(assignment.known_factors.begin(),
                                       assignment.known_factors.end());
}

void to_proto(const Task& task, v1::Task* out) {
  to_proto(task.block, out->mutable_block());
  out->set_method(to_proto(task.method));
  out->set_witness_bits(task.witness_bits);
}

void to_proto(std::span<const Hit> hits, v1::Hits* out) {
  out->Clear();
  u256 all_bits = 1;
  for (const Hit& hit : hits) all_bits = all_bits | hit.divisor;
  const int words = (bit_length(all_bits) + 63) / 64;
  const std::array columns{out->mutable_divisors_low(), out->mutable_divisors_high(),
                           out->mutable_divisors_third(), out->mutable_divisors_fourth()};
  u64 previous = 0;
  for (const Hit& hit : hits) {
    out->add_exponent_gaps(hit.exponent - previous);
    previous = hit.exponent;
    for (int word = 0; word < words; ++word) columns.at(word)->Add(hit.divisor.word(word));
  }
}

v1::Lease_Cut to_proto(Cut cut) { return static_cast<v1::Lease_Cut>(cut); }

v1::Method to_proto(std::optional<Method> method) {
  return method ? static_cast<v1::Method>(static_cast<int>(*method) + 1) : v1::METHOD_AUTO;
}

v1::Form to_proto(Form form) { return static_cast<v1::Form>(form.kind()); }

void to_proto(const Abilities& abilities, v1::Abilities* out) {
  for (const Method method : {Method::kLadder, Method::kStepper, Method::kLattice}) {
    if (abilities.knows(method)) out->add_methods(to_proto(method));
  }
  for (int kind = 0; kind < Form::kKinds; ++kind) {
    const Form form = static_cast<Form::Kind>(kind);
    if (abilities.knows(form)) out->add_forms(to_proto(form));
  }
  out->set_divisor_bits(abilities.divisor_bits);
}

Abilities from_proto(const v1::Abilities& message) {
  Abilities abilities{0, 0,
                      static_cast<int>(std::min<u32>(message.divisor_bits(), kMaxDivisorBits))};
  for (const int method : message.methods()) {
    if (!v1::Method_IsValid(method) || method == v1::METHOD_AUTO) continue;
    abilities.methods |= Abilities::bit(static_cast<Method>(method - 1));
  }
  for (const int kind : message.forms()) {
    if (v1::Form_IsValid(kind)) abilities.forms |= Abilities::bit(static_cast<Form::Kind>(kind));
  }
  return abilities;
}

Form from_proto(v1::Form form) {
  require(v1::Form_IsValid(form), "unknown form");
  return static_cast<Form::Kind>(form);
}

u256 from_proto(const v1::Uint128& message) {
  return from_words({message.low(), message.high(), message.third(), message.fourth()});
}

Interval<u256> from_proto(const v1::Span& message) {
  const Interval<u256> span{from_proto(message.first()), from_proto(message.last())};
  require(span.first <= span.last, "a range is reversed");
  return span;
}

Exponents from_proto(const v1::Exponents& message) {
  require(v1::Exponents::Selection_IsValid(message.selection()), "unknown selection of exponents");
  Exponents exponents{{message.first(), message.last()},
                      static_cast<Exponents::Selection>(message.selection())};
  require(exponents.span.first >= 2, "an exponent must be at least 2");
  require(exponents.span.first <= exponents.span.last, "the range of exponents is reversed");
  require(exponents.selection != Exponents::Selection::kAll || message.gaps().empty(),
          "a list of exponents came without a selection");
  exponents.listed.reserve(message.gaps_size());
  u64 exponent = 0;
  for (const u64 gap : message.gaps()) {
    require(gap != 0 && gap <= kMaxU64 - exponent, "listed exponents must ascend");
    exponent += gap;
    require(exponents.span.contains(exponent), "a listed exponent lies outside its span");
    exponents.listed.push_back(exponent);
  }
  return exponents;
}

Block from_proto(const v1::Block& message) {
  require(v1::Block::Axis_IsValid(message.axis()), "unknown axis");
  require(message.has_range(), "a block needs a range");
  Block block{from_proto(message.exponents()),
              {static_cast<Range::Axis>(message.axis()), from_proto(message.range())},
              form_of(message)};
  check_searchable(block, std::nullopt);
  if (message.has_classes()) {
    const auto [p, last] = block.exponents.span;
    block.classes = from_proto(message.classes());
    require(p == last && block.classes->last <= pass_positions(p).last,
            "classes must be those of one exponent");
  }
  return block;
}

Assignment from_proto(const v1::GimpsAssignment& message) {
  const Form form = from_proto(message.form());
  require(form != Form::kComposite && (form == Form::kFermat || is_prime(message.exponent())),
          "an assignment's exponent must be prime");
  if (message.has_k()) {
    require(message.bit_lo() == 0 && message.bit_hi() == 0 && form != Form::kMersenne,
            "a range of k is for other forms than Mersenne's, and in place of the bit levels");
  } else {
    require(message.bit_lo() < message.bit_hi() && message.bit_hi() <= kMaxDivisorBits,
            "an assignment's bit levels must ascend, up to 256");
  }
  const auto holds_only = [](const std::string& text, const char* characters) {
    return text.find_first_not_of(characters) == std::string::npos;
  };
  const std::string& id = message.id();
  require(id.empty() || (id.size() == 32 && holds_only(id, "0123456789ABCDEF")),
          "an assignment's id must be 32 upper-case hex digits");
  require(message.ByteSizeLong() <= kMaxAssignmentBytes,
          "an assignment has too many known factors");
  for (const std::string& factor : message.known_factors()) {
    require(!factor.empty() && holds_only(factor, "0123456789"), "a known factor must be decimal");
  }
  return {message.exponent(),
          static_cast<int>(message.bit_lo()),
          static_cast<int>(message.bit_hi()),
          id,
          {message.known_factors().begin(), message.known_factors().end()},
          form,
          message.has_k() ? std::optional(from_proto(message.k())) : std::nullopt};
}

Task from_proto(const v1::Task& message) {
  const std::optional<Method> method = from_proto(message.method());
  if (!method) throw InputError("a task needs a method");
  Task task{from_proto(message.block()), *method, checked_witness_bits(message.witness_bits())};
  check_searchable(task.block, task.method);
  require(task.block.classes.has_value() == (task.method == Method::kLattice),
          "a task has classes exactly if its method is the lattice");
  return task;
}

std::vector<Hit> from_proto(const v1::Hits& message) {
  const int count = message.exponent_gaps_size();
  const std::array columns{&message.divisors_low(), &message.divisors_high(),
                           &message.divisors_third(), &message.divisors_fourth()};
  for (const auto* column : columns) {
    require(column->size() == count || (column != columns[0] && column->empty()),
            "the columns of a list of hits differ in length");
  }
  require(static_cast<size_t>(count) <= kMaxHitsPerMessage, "too many hits in one message");
  std::vector<Hit> hits;
  hits.reserve(count);
  u64 exponent = 0;
  for (int i = 0; i < count; ++i) {
    exponent += message.exponent_gaps(i);  // a wrap makes it descend
    std::array<u64, 4> words{};
    for (size_t word = 0; word < words.size(); ++word) {
      if (!columns.at(word)->empty()) words.at(word) = columns.at(word)->Get(i);
    }
    const Hit hit{exponent, from_words(words)};
    require(hits.empty() || hits.back() < hit, "hits must ascend, without repeats");
    hits.push_back(hit);
  }
  return hits;
}

Cut from_proto(v1::Lease_Cut cut) {
  require(v1::Lease::Cut_IsValid(cut), "unknown cut");
  return static_cast<Cut>(cut);
}

std::optional<Method> from_proto(v1::Method method) {
  require(v1::Method_IsValid(method), "unknown method");
  if (method == v1::METHOD_AUTO) return std::nullopt;
  return static_cast<Method>(method - 1);
}

int checked_witness_bits(u32 bits) {
  if (bits > kNoWitnesses) {
    throw InputError(fmt::format("the witness level {} is above {}", bits, kNoWitnesses));
  }
  return static_cast<int>(bits);
}

void check_searchable(const Block& block, std::optional<Method> method) {
  if (const auto reason = why_unsearchable(block, method)) throw InputError(*reason);
}

}  // namespace bydiv
