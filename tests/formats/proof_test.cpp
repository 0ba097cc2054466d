// Proofs and their lines. The witnesses come from a plain loop.
#include <gmock/gmock.h>

#include "common/lattice.h"
#include "formats/gimps/proof_line.h"
#include "tests/support/file_fixtures.h"

namespace bydiv {
namespace {

using testing::HasSubstr;

Proof::Part searched_part(Block block, Proof::Kind kind, int level) {
  Proof::Part part{std::move(block), {}};
  for (const u64 p : list_exponents(part.block)) {
    const Interval<u256> k = k_interval(part.block.range, p, part.block.form).value();
    for (u256 at = k.first; at <= k.last; at = at + 1) {
      const Hit hit{p, part.block.form.divisor(at, p)};
      if (part.block.form.allows_mod_8(hit.divisor) && is_evidence(part.block, hit, kind, level)) {
        part.hits.push_back(hit);
      }
    }
  }
  return part;
}

// About 290 witnesses.
const Proof& honest_proof() {
  static const Proof proof{
      Proof::Kind::kLinear,
      2,
      {searched_part({Exponents::one(1'000'003), Range::bits(36, 37)}, Proof::Kind::kLinear, 2)}};
  return proof;
}

std::string fault_of(const Proof& proof) {
  return check_proof(parse_proof(format_proof(proof))).fault;
}

TEST(Proofs, AnHonestOneHoldsAndSaysWhatItWouldShow) {
  const Proof read = parse_proof(format_proof(honest_proof()));
  EXPECT_EQ(read.parts.at(0).block, honest_proof().parts[0].block);
  EXPECT_EQ(read.parts.at(0).hits, honest_proof().parts[0].hits);
  const ProofCheck check = check_proof(read);
  EXPECT_EQ(check.fault, "");
  EXPECT_NEAR(check.expected_hits, static_cast<double>(read.parts[0].hits.size()), 80);
  EXPECT_GT(check.shown_loss, 0.2);
  EXPECT_LT(check.shown_loss, 0.45);
}

TEST(Proofs, SkippedWorkIsShownHoweverItIsSpreadOrDisguised) {
  const std::vector<Hit>& all = honest_proof().parts[0].hits;
  Proof lower_half = honest_proof();
  std::erase_if(lower_half.parts[0].hits,
                [](const Hit& hit) { return hit.divisor > u64{3} << 35; });
  EXPECT_THAT(fault_of(lower_half), HasSubstr("work was skipped"));

  Proof one_class = honest_proof();
  std::erase_if(one_class.parts[0].hits, [](const Hit& hit) { return hit.divisor % 8 == 1; });
  EXPECT_THAT(fault_of(one_class), HasSubstr("work was skipped"));

  Proof deeper = honest_proof();
  deeper.parts[0].block.range = Range::bits(36, 38);
  EXPECT_THAT(fault_of(deeper), HasSubstr("work was skipped"));

  Proof repeated = lower_half;
  repeated.parts.push_back(repeated.parts[0]);
  EXPECT_THAT(fault_of(repeated), HasSubstr("twice"));

  Proof without_witnesses = honest_proof();
  without_witnesses.level = 40;
  without_witnesses.parts[0].hits.clear();
  EXPECT_THAT(fault_of(without_witnesses), HasSubstr("too weak"));

  Proof called_lattice = lower_half;
  called_lattice.kind = Proof::Kind::kLattice;
  EXPECT_THAT(fault_of(called_lattice), HasSubstr("is not a witness"));
  EXPECT_GT(all.size(), 200U);
}

TEST(Proofs, AnInventedWitnessOrAnotherExponentFails) {
  Proof invented = honest_proof();
  invented.parts[0].hits.back().divisor = invented.parts[0].hits.back().divisor + 8 * 1'000'003;
  EXPECT_THAT(fault_of(invented), HasSubstr("is not a witness"));
  const std::string moved = replaced(format_proof(honest_proof()), "\"1000003\"", "\"1000033\"");
  EXPECT_THAT(check_proof(parse_proof(moved)).fault, HasSubstr("is not a witness"));
  const std::string other_form = replaced(format_proof(honest_proof()), "mersenne", "wagstaff");
  EXPECT_THAT(check_proof(parse_proof(other_form)).fault, HasSubstr("is not a witness"));
}

TEST(Proofs, ALatticeProofNeedsEveryStrand) {
  Proof proof{Proof::Kind::kLattice, 1, {}};
  proof.parts = {searched_part({Exponents::one(10'007), Range::bits(29, 30)}, proof.kind, 1)};
  EXPECT_EQ(fault_of(proof), "");
  std::erase_if(proof.parts[0].hits,
                [](const Hit& hit) { return strand_of(hit) == Strand::kLinear; });
  EXPECT_THAT(fault_of(proof), HasSubstr("work was skipped"));
}

TEST(Proofs, ABatchKeepsItsListsAndItsRanges) {
  const Exponents span{{1009, 1031}, Exponents::Selection::kExceptListed, {1013, 1021}};
  Proof proof{Proof::Kind::kLinear, 2, {}};
  for (const Block& block :
       {Block{span, Range::bits(24, 25)},
        Block{Exponents::list({2003, 5003}), {Range::Axis::kK, {5000, 9000}}}}) {
    proof.parts.push_back(searched_part(block, proof.kind, proof.level));
  }
  const Proof read = parse_proof(format_proof(proof));
  for (size_t i = 0; i < 2; ++i) {
    EXPECT_EQ(read.parts.at(i).block, proof.parts[i].block);
    EXPECT_EQ(read.parts.at(i).hits, proof.parts[i].hits);
  }
  EXPECT_EQ(check_proof(read).fault, "");
}

TEST(Proofs, AShortRangeIsSearchedAgain) {
  const auto fault = [](const std::string& range) {
    return check_proof(parse_proof(R"({"proof_version":1,"form":"mersenne","kind":"short",)"
                                   R"("ranges":[{"exponent":"113",)" +
                                   range + "}]}"))
        .fault;
  };
  EXPECT_EQ(fault(R"("bitlo":1,"bithi":20,"factors":"15 88 189")"), "");
  EXPECT_THAT(fault(R"("bitlo":1,"bithi":20,"factors":"15 88")"), HasSubstr("other factors"));
  EXPECT_THAT(fault(R"("bitlo":1,"bithi":60,"factors":"")"), HasSubstr("not short"));
}

TEST(Proofs, ALineThatIsNoProofIsRefusedWithItsCause) {
  const std::string line = format_proof(honest_proof());
  const auto cause = [&](std::string_view from, std::string_view to) {
    return refusal([&] { (void)parse_proof(replaced(line, from, to)); });
  };
  EXPECT_THAT(cause("\"proof_version\":1", "\"proof_version\":2"), HasSubstr("version 2"));
  EXPECT_THAT(cause("linear", "cubic"), HasSubstr("kind 'cubic'"));
  EXPECT_THAT(cause("1000003", "1000001"), HasSubstr("not an exponent"));
  EXPECT_THAT(cause("\"bithi\":37", "\"bithi\":36"), HasSubstr("empty"));
  EXPECT_THAT(cause("}]}", ""), HasSubstr("not a whole proof"));
  EXPECT_THAT(
      cause("\"level\":2", "\"level\":" + std::string(99'999, '[') + std::string(99'999, ']')),
      HasSubstr("level"));
  const std::string vast =
      replaced(line, "\"bitlo\"", R"("last_exponent":"2305843009213693951","bitlo")");
  EXPECT_THAT(check_proof(parse_proof(vast)).fault, HasSubstr("than a proof may have"));
}

}  // namespace
}  // namespace bydiv
