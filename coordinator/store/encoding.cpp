#include "coordinator/store/encoding.h"

#include <fmt/format.h>

#include <stdexcept>

namespace bydiv {
namespace {

// The same bytes as Protobuf's varints, which end at 64 bits: a divisor can be wider.
void put_varint(u256 value, std::string& out) {
  for (; value >= 0x80; value = value >> 7) out.push_back(static_cast<char>(value.low() | 0x80));
  out.push_back(static_cast<char>(value));
}

u256 take_varint(std::string_view& in) {
  u256 value = 0;
  for (int shift = 0; shift < 256 && !in.empty(); shift += 7) {
    const auto byte = static_cast<u8>(in.front());
    in.remove_prefix(1);
    value = value | u256(byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
  throw std::runtime_error("a stored list is damaged");
}

void put_hits(const std::vector<Hit>& hits, std::string& out) {
  put_varint(hits.size(), out);
  Hit previous;
  for (const Hit& hit : hits) {
    put_varint(hit.exponent - previous.exponent, out);
    put_varint(hit.divisor - (hit.exponent == previous.exponent ? previous.divisor : 0), out);
    previous = hit;
  }
}

std::vector<Hit> take_hits(std::string_view& in) {
  std::vector<Hit> hits;
  Hit hit;
  for (u256 count = take_varint(in); count > 0; --count) {
    const auto gap = static_cast<u64>(take_varint(in));
    hit = {hit.exponent + gap, take_varint(in) + (gap == 0 ? hit.divisor : 0)};
    hits.push_back(hit);
  }
  return hits;
}

}  // namespace

Blob encode_findings(const Findings& findings) {
  Blob blob;
  put_hits(findings.factors, blob.bytes);
  put_hits(findings.witnesses, blob.bytes);
  return blob;
}

Findings decode_findings(std::string_view bytes) {
  Findings findings;
  findings.factors = take_hits(bytes);
  findings.witnesses = take_hits(bytes);
  return findings;
}

std::string identity_of(const Block& block) {
  const Exponents& exponents = block.exponents;
  const std::string classes =
      block.classes ? fmt::format("classes {} {} ", block.classes->first, block.classes->last) : "";
  return classes +
         fmt::format("{} {} {} {} {} {} {} {} ", static_cast<int>(block.form.kind()),
                     exponents.span.first, exponents.span.last,
                     static_cast<int>(exponents.selection), static_cast<int>(block.range.axis),
                     block.range.span.first, block.range.span.last, exponents.listed.size()) +
         pack_ascending(exponents.listed);
}

}  // namespace bydiv
