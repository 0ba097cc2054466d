#include "proto/convert.h"

#include <fmt/format.h>

#include "common/base/errors.h"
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

}  // namespace

void to_proto(u128 value, v1::Uint128* out) {
  out->set_low(static_cast<u64>(value));
  out->set_high(static_cast<u64>(value >> 64));
}

void to_proto(Interval<u128> span, v1::Span* out) {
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
  out->set_composite(block.form == Form::kComposite);
}

void to_proto(const Assignment& assignment, v1::GimpsAssignment* out) {
  out->set_exponent(assignment.exponent);
  out->set_bit_lo(assignment.bit_lo);
  out->set_bit_hi(assignment.bit_hi);
  out->set_id(assignment.id);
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
  const bool wide = std::ranges::any_of(hits, [](const Hit& hit) { return hit.divisor > kMaxU64; });
  u64 previous = 0;
  for (const Hit& hit : hits) {
    out->add_exponent_gaps(hit.exponent - previous);
    previous = hit.exponent;
    out->add_divisors_low(static_cast<u64>(hit.divisor));
    if (wide) out->add_divisors_high(static_cast<u64>(hit.divisor >> 64));
  }
}

v1::Lease_Cut to_proto(Cut cut) { return static_cast<v1::Lease_Cut>(cut); }

v1::Method to_proto(std::optional<Method> method) {
  if (!method) return v1::METHOD_AUTO;
  return *method == Method::kLadder ? v1::METHOD_LADDER : v1::METHOD_STEPPER;
}

u128 from_proto(const v1::Uint128& message) { return u128{message.high()} << 64 | message.low(); }

Interval<u128> from_proto(const v1::Span& message) {
  const Interval<u128> span{from_proto(message.first()), from_proto(message.last())};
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
  if (!block.form.has_k()) {
    require(block.range.axis == Range::Axis::kDivisor,
            "factors of composite exponents need not be 2kn + 1: give bits or divisors, not k");
    require(block.range.span.last <= kMaxU64,
            "composite exponents are searched for divisors below 2^64 only");
  }
  return block;
}

Assignment from_proto(const v1::GimpsAssignment& message) {
  require(is_prime(message.exponent()), "an assignment's exponent must be prime");
  require(message.bit_lo() < message.bit_hi() && message.bit_hi() <= 128,
          "an assignment's bit levels must ascend, up to 128");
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
          {message.known_factors().begin(), message.known_factors().end()}};
}

Task from_proto(const v1::Task& message) {
  const std::optional<Method> method = from_proto(message.method());
  if (!method) throw InputError("a task needs a method");
  Task task{from_proto(message.block()), *method, checked_witness_bits(message.witness_bits())};
  check_method(task.block, task.method);
  return task;
}

std::vector<Hit> from_proto(const v1::Hits& message) {
  const int count = message.exponent_gaps_size();
  const bool wide = !message.divisors_high().empty();
  require(message.divisors_low_size() == count && (!wide || message.divisors_high_size() == count),
          "the columns of a list of hits differ in length");
  require(static_cast<size_t>(count) <= kMaxHitsPerMessage, "too many hits in one message");
  std::vector<Hit> hits;
  hits.reserve(count);
  u64 exponent = 0;
  for (int i = 0; i < count; ++i) {
    exponent += message.exponent_gaps(i);  // a wrap makes it descend
    const Hit hit{exponent,
                  u128{wide ? message.divisors_high(i) : 0} << 64 | message.divisors_low(i)};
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
  return method == v1::METHOD_LADDER ? Method::kLadder : Method::kStepper;
}

int checked_witness_bits(u32 bits) {
  if (bits > kNoWitnesses) {
    throw InputError(fmt::format("the witness level {} is above {}", bits, kNoWitnesses));
  }
  return static_cast<int>(bits);
}

void check_method(const Block& block, Method method) {
  if (method == Method::kLadder) {
    require(block.form.has_k(), "the ladder cannot search composite exponents; the stepper can");
  } else {
    require(divisor_hull(block).last <= kMaxU64, "the stepper takes divisors below 2^64 only");
  }
}

}  // namespace bydiv
