#include "coordinator/ledger/geometry.h"

#include <fmt/format.h>

#include <iterator>

#include "common/cost.h"

namespace bydiv {
namespace {

using Selection = Exponents::Selection;
using List = std::vector<u64>;

// `operation` is one of std::ranges::set_union and its like.
List combined(const auto& operation, const List& a, const List& b) {
  List result;
  operation(a, b, std::back_inserter(result));
  return result;
}

// This and in_first_only() require that `a` and `b` have the same span.
Exponents in_both(const Exponents& a, const Exponents& b) {
  if (!is_list(a) && !is_list(b)) {
    return {a.span, Selection::kExceptListed, combined(std::ranges::set_union, a.listed, b.listed)};
  }
  if (!is_list(a)) return in_both(b, a);
  return {a.span, Selection::kOnlyListed,
          is_list(b) ? combined(std::ranges::set_intersection, a.listed, b.listed)
                     : combined(std::ranges::set_difference, a.listed, b.listed)};
}

Exponents in_first_only(const Exponents& a, Exponents b) {
  b.selection = is_list(b) ? Selection::kExceptListed : Selection::kOnlyListed;
  return in_both(a, b);
}

// The span from the block's first exponent to its last, for a selection other than kOnlyListed.
std::optional<Interval<u64>> trimmed_span(const Block& block) {
  const auto possible = intersect(block.exponents.span, block.form.exponent_limits());
  if (!possible) return std::nullopt;
  auto [first, last] = *possible;
  for (; !has_exponent(block, first); ++first) {
    if (first == last) return std::nullopt;
  }
  while (last != first && !has_exponent(block, last)) --last;
  return Interval<u64>{first, last};
}

// `range` on the other axis, with its lower end taken at one exponent and its upper end at another.
// A k stands for every q from 2kp + 1 up to the next candidate, so that neighbours stay neighbours.
std::optional<Range> on_other_axis(const Range& range, Form form, u64 p_for_first, u64 p_for_last) {
  const auto [first, last] = range.span;
  if (range.axis == Range::Axis::kK) {
    const bool beyond = !k_interval({Range::Axis::kK, {first, kMaxU256}}, p_for_first, form);
    const u256 next = last == kMaxU256 ? kMaxU256 : form.divisor(last + 1, p_for_last);
    const Interval<u256> q{first <= 1 ? 0 : form.divisor(first, p_for_first),
                           next == kMaxU256 ? form.divisor(last, p_for_last) : next - 1};
    if (beyond || q.first > q.last) return std::nullopt;
    return Range{Range::Axis::kDivisor, q};
  }
  // Not from k_interval(): this k may pass 2^128 for one exponent and not for the others.
  const u256 first_k = first <= 1 ? 1 : form.last_k(first - 1, p_for_first) + 1;
  const auto below = k_interval({Range::Axis::kDivisor, {0, last}}, p_for_last, form);
  if (!below || first_k > below->last) return std::nullopt;
  return Range{Range::Axis::kK, {first_k, below->last}};
}

// Adds the block, if it has an exponent.
void add_tidied(std::vector<Block>& blocks, Block block) {
  if (auto tidied = tidy(std::move(block))) blocks.push_back(std::move(*tidied));
}

std::string describe_range(const Range& range) {
  const auto [first, last] = range.span;
  if (range.axis == Range::Axis::kK) return fmt::format("k {}:{}", first, last);
  if (first != 0 && last != 0 && range == Range::bits(bit_length(first) - 1, bit_length(last))) {
    return fmt::format("bits {}:{}", bit_length(first) - 1, bit_length(last));
  }
  return fmt::format("divisors {}:{}", first, last);
}

}  // namespace

std::optional<Block> tidy(Block block) {
  Exponents& exponents = block.exponents;
  // Where most are left out, naming the others is shorter, and estimates of the size stay good.
  if (!is_list(exponents) && !exponents.listed.empty() &&
      static_cast<double>(exponents.listed.size()) > exponent_count(block)) {
    exponents = {exponents.span, Selection::kOnlyListed, list_exponents(block)};
  }
  if (is_list(exponents)) {
    if (exponents.listed.empty()) return std::nullopt;
    exponents = exponents.listed.size() == 1 ? Exponents::one(exponents.listed.front())
                                             : Exponents::list(std::move(exponents.listed));
    return block;
  }
  const auto span = trimmed_span(block);
  if (!span) return std::nullopt;
  exponents = narrowed(exponents, *span);
  exponents.selection = exponents.listed.empty() ? Selection::kAll : Selection::kExceptListed;
  return block;
}

std::optional<Block> tidy_piece(const Block& block, Cut cut, Interval<u256> part) {
  Block result = piece(block, cut, part);
  return cut == Cut::kRange ? result : tidy(std::move(result));
}

Halves split_after(const Block& block, Cut cut, u256 last) {
  const Interval<u256> whole = extent(block, cut);
  if (last >= whole.last) return {block, std::nullopt};
  if (last < whole.first) return {std::nullopt, block};
  return {tidy_piece(block, cut, {whole.first, last}),
          tidy_piece(block, cut, {last + 1, whole.last})};
}

std::vector<Block> halves_of(const Block& block) {
  const auto [first, last] = block.exponents.span;
  Halves halves = split_after(block, Cut::kExponents, first + (last - first) / 2);
  return {std::move(halves.head).value(), std::move(halves.tail).value()};
}

Interval<u64> with_neighbours(const Block& block) {
  auto [first, last] = block.exponents.span;
  const Interval<u64> limits = block.form.exponent_limits();
  while (first > limits.first && !block.form.takes_exponent(--first)) {
  }
  while (last < limits.last && !block.form.takes_exponent(++last)) {
  }
  return {first, last};
}

std::optional<Block> without_exponents(const Block& block, std::vector<u64> dropped) {
  if (dropped.empty()) return block;
  const Exponents unwanted =
      narrowed({{}, Selection::kOnlyListed, std::move(dropped)}, block.exponents.span);
  return tidy({in_first_only(block.exponents, unwanted), block.range, block.form});
}

// As p grows, the k of a given divisor falls, and the divisor of a given k rises.
std::optional<Range> inner_range(const Range& range, Range::Axis axis, Interval<u64> span,
                                 Form form) {
  if (range.axis == axis) return range;
  return axis == Range::Axis::kK ? on_other_axis(range, form, span.first, span.last)
                                 : on_other_axis(range, form, span.last, span.first);
}

std::optional<Range> outer_range(const Range& range, Range::Axis axis, Interval<u64> span,
                                 Form form) {
  return inner_range(range, axis, {span.last, span.first}, form);
}

std::optional<Block> overlap(const Block& a, const Block& b) {
  const auto span = intersect(a.exponents.span, b.exponents.span);
  if (a.form != b.form || !span) return std::nullopt;
  const auto theirs = inner_range(b.range, a.range.axis, *span, a.form);
  const auto range = theirs ? intersect(a.range.span, theirs->span) : std::nullopt;
  if (!range) return std::nullopt;
  return tidy({in_both(narrowed(a.exponents, *span), narrowed(b.exponents, *span)),
               {a.range.axis, *range},
               a.form});
}

std::vector<Block> subtract(const Block& a, const Block& b) {
  const std::optional<Block> common = overlap(a, b);
  if (!common) return {a};
  std::vector<Block> rest;
  const auto add = [&](Exponents exponents, Interval<u256> range) {
    add_tidied(rest, {std::move(exponents), {a.range.axis, range}, a.form});
  };

  // The exponents that `common` lacks keep their whole range. A list is taken out of them in place,
  // so that a sweep around scattered exponents stays one block.
  const Interval<u64> all = a.exponents.span;
  const Interval<u64> inner = common->exponents.span;
  if (is_list(common->exponents)) {
    add(in_first_only(a.exponents, narrowed(common->exponents, all)), a.range.span);
  } else {
    if (all.first < inner.first)
      add(narrowed(a.exponents, {all.first, inner.first - 1}), a.range.span);
    add(in_first_only(narrowed(a.exponents, inner), common->exponents), a.range.span);
    if (inner.last < all.last) add(narrowed(a.exponents, {inner.last + 1, all.last}), a.range.span);
  }

  const Interval<u256> outer = a.range.span;
  const Interval<u256> covered = common->range.span;
  if (outer.first < covered.first) add(common->exponents, {outer.first, covered.first - 1});
  if (covered.last < outer.last) add(common->exponents, {covered.last + 1, outer.last});
  return rest;
}

std::optional<Block> merge(const Block& a, const Block& b) {
  if (a.form != b.form || a.range.axis != b.range.axis) return std::nullopt;
  if (std::pair(b.exponents.span.first, b.range.span.first) <
      std::pair(a.exponents.span.first, a.range.span.first)) {
    return merge(b, a);
  }
  if (a.exponents == b.exponents) {
    if (b.range.span.first - a.range.span.last != 1) return std::nullopt;
    return Block{a.exponents, {a.range.axis, {a.range.span.first, b.range.span.last}}, a.form};
  }
  if (a.range != b.range || is_list(a.exponents) || is_list(b.exponents) ||
      a.exponents.listed.size() + b.exponents.listed.size() > kLongestRowList ||
      with_neighbours(a).last != b.exponents.span.first) {
    return std::nullopt;
  }
  return tidy({{{a.exponents.span.first, b.exponents.span.last},
                Selection::kExceptListed,
                combined(std::ranges::set_union, a.exponents.listed, b.exponents.listed)},
               a.range,
               a.form});
}

std::string describe_exponents(const Block& block) {
  const Exponents& exponents = block.exponents;
  if (is_single(block)) return block.form.name(exponents.span.first);
  constexpr size_t kMaxSpelledOut = 4;
  if (is_list(exponents) && !exponents.listed.empty() &&
      exponents.listed.size() <= kMaxSpelledOut) {
    std::string names;
    for (const u64 exponent : exponents.listed) names += ", " + block.form.name(exponent);
    return names.substr(2);
  }
  const std::string form =
      block.form.family() == Form::kMersenne ? "" : fmt::format("{}, ", block.form.word());
  const char* noun = block.form == Form::kFermat    ? "n"
                     : block.form.prime_exponents() ? "primes"
                                                    : "exponents";
  return fmt::format("{}{}{} {}:{}", form,
                     exponents.selection == Selection::kAll ? "" : "selected ", noun,
                     exponents.span.first, exponents.span.last);
}

std::string describe(const Block& block) {
  std::string whole = describe_exponents(block) + ", " + describe_range(block.range);
  if (!block.classes) return whole;
  return fmt::format("{}, classes {}:{}", whole, block.classes->first, block.classes->last);
}

}  // namespace bydiv
