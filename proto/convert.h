// Conversions between the wire's messages and the types of common/. Every from_proto() checks what
// the type promises, and throws InputError if the message breaks it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/abilities.h"
#include "common/block.h"
#include "common/gimps/assignment.h"

namespace bydiv {
namespace v1 {
class Abilities;
class Block;
class Exponents;
class GimpsAssignment;
class Hits;
class Span;
class Task;
class Uint128;
enum Form : int;
enum Lease_Cut : int;
enum Method : int;
}  // namespace v1

void to_proto(u256 value, v1::Uint128* out);
void to_proto(Interval<u256> span, v1::Span* out);
void to_proto(const Exponents& exponents, v1::Exponents* out);
void to_proto(const Assignment& assignment, v1::GimpsAssignment* out);
void to_proto(const Block& block, v1::Block* out);
void to_proto(const Task& task, v1::Task* out);
void to_proto(const Abilities& abilities, v1::Abilities* out);
// Requires ascending hits.
void to_proto(std::span<const Hit> hits, v1::Hits* out);
[[nodiscard]] v1::Form to_proto(Form form);
[[nodiscard]] v1::Lease_Cut to_proto(Cut cut);
// No method stands for METHOD_AUTO, in both directions.
[[nodiscard]] v1::Method to_proto(std::optional<Method> method);

[[nodiscard]] u256 from_proto(const v1::Uint128& message);
[[nodiscard]] Interval<u256> from_proto(const v1::Span& message);
[[nodiscard]] Assignment from_proto(const v1::GimpsAssignment& message);
// These two do not test listed exponents for primality.
[[nodiscard]] Exponents from_proto(const v1::Exponents& message);
[[nodiscard]] Block from_proto(const v1::Block& message);
[[nodiscard]] Task from_proto(const v1::Task& message);
[[nodiscard]] std::vector<Hit> from_proto(const v1::Hits& message);
// Leaves out the methods and forms of later releases.
[[nodiscard]] Abilities from_proto(const v1::Abilities& message);
[[nodiscard]] Form from_proto(v1::Form form);
[[nodiscard]] Cut from_proto(v1::Lease_Cut cut);
[[nodiscard]] std::optional<Method> from_proto(v1::Method method);

// The form that a block, or a request about blocks, names.
template <class Message>
[[nodiscard]] Form form_of(const Message& message) {
  return message.composite() ? Form::kComposite : from_proto(message.form());
}
template <class Message>
void set_form(Form form, Message* out) {
  out->set_composite(form == Form::kComposite);
  out->set_form(to_proto(form.family()));
}

// Returns a witness level from the wire, which must be 0 to 128.
[[nodiscard]] int checked_witness_bits(u32 bits);

// Throws InputError, with the limit, unless a device can search the block, by that method if given.
void check_searchable(const Block& block, std::optional<Method> method);

}  // namespace bydiv
