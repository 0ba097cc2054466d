#include "coordinator/ledger/geometry.h"

#include <gtest/gtest.h>

#include "coordinator/jobs/remaining_work.h"
#include "tests/support/region.h"

namespace bydiv {
namespace {

Region region_of(const std::optional<Block>& block) { return block ? Region(*block) : Region(); }

template <class Check>
void for_random_pairs(const Check& check) {
  for (u64 seed = 0; seed < 1200 && !testing::Test::HasFailure(); ++seed) {
    Dice dice(seed);
    const Terrain& terrain = kTerrains[seed % 40 == 0 ? 2 : seed % 3 == 0 ? 1 : 0];
    const Form form = &terrain == kTerrains && seed % 5 == 0 ? Form::kComposite : Form::kMersenne;
    const Block a = random_block(dice, terrain, form);
    const Block b = random_block(dice, terrain, form);
    SCOPED_TRACE(testing::Message()
                 << "seed " << seed << ": " << describe(a) << "; " << describe(b));
    check(a, b, dice);
  }
}

TEST(Geometry, OverlapAndRestTileTheBlock) {
  for_random_pairs([](const Block& a, const Block& b, Dice&) {
    const std::optional<Block> common = overlap(a, b);
    EXPECT_EQ(region_of(common) - Region(b), Region());
    if (a.range.axis == b.range.axis || is_single(a)) {
      EXPECT_EQ(region_of(common), Region(a) & Region(b));
    }
    std::vector<Block> parts = subtract(a, b);
    if (common) parts.push_back(*common);
    EXPECT_EQ(tiling(parts), Region(a));
    for (const Block& part : parts) {
      EXPECT_TRUE(has_exponent(part, part.exponents.span.first));
      EXPECT_TRUE(has_exponent(part, part.exponents.span.last));
    }
  });
}

TEST(Geometry, InnerAndOuterRangesBracketTheOtherAxis) {
  for_random_pairs([](const Block& a, const Block& b, Dice&) {
    const auto on_axis_of_b = [&](const std::optional<Range>& range) {
      return range ? Region({a.exponents, *range, a.form}) : Region();
    };
    EXPECT_EQ(
        on_axis_of_b(inner_range(a.range, b.range.axis, a.exponents.span, a.form)) - Region(a),
        Region());
    EXPECT_EQ(
        Region(a) - on_axis_of_b(outer_range(a.range, b.range.axis, a.exponents.span, a.form)),
        Region());
  });
}

TEST(Geometry, AnOuterRangeKeepsTheVeryLastCandidates) {
  const Range top{Range::Axis::kDivisor, {kMaxU256 - 100, kMaxU256}};
  ASSERT_FALSE(k_interval(top, 1009, {}));
  const auto outer = outer_range(top, Range::Axis::kK, {3, 1009}, {});
  ASSERT_TRUE(outer);
  EXPECT_EQ(Region({{{3, 1009}}, top}) - Region({{{3, 1009}}, outer.value_or(top)}), Region());
}

TEST(Geometry, HalvesTileTheBlockAndMergeAgain) {
  int merged = 0;
  for_random_pairs([&](const Block& a, const Block&, Dice& dice) {
    const Cut cut = dice.between(0, 1) == 0 ? Cut::kRange : Cut::kExponents;
    const auto [head, tail] = split_after(a, cut, dice.wide_edgy(extent(a, cut)));
    ASSERT_TRUE(head);
    if (!tail) return;
    EXPECT_EQ(tiling({*head, *tail}), Region(a));
    const std::optional<Block> whole = merge(*tail, *head);
    if (cut == Cut::kRange || a.exponents.listed.empty()) {
      EXPECT_EQ(whole, a);
    }
    if (!whole) return;
    EXPECT_EQ(Region(*whole), Region(a));
    ++merged;
  });
  EXPECT_GT(merged, 500);
}

TEST(Geometry, AMergeIsTheUnionAndNoMore) {
  int merged = 0;
  for_random_pairs([&](const Block& a, Block b, Dice&) {
    b.range = a.range;
    if (const auto both = merge(a, b)) {
      EXPECT_EQ(Region(*both), tiling({a, b}));
      ++merged;
    }
  });
  EXPECT_GT(merged, 10);
}

TEST(Geometry, OnlyWhatCannotBeAFactorIsSortedOut) {
  for_random_pairs([](const Block& a, const Block&, Dice&) {
    Sorted sorted = sort_out_impossible(a);
    EXPECT_EQ(tiling(sorted.impossible).possible(), Region());
    std::ranges::copy(sorted.impossible, std::back_inserter(sorted.possible));
    EXPECT_EQ(tiling(sorted.possible), Region(a));
  });
}

}  // namespace
}  // namespace bydiv
