#include "coordinator/ledger/ledger.h"

#include <gtest/gtest.h>

#include "common/cost.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/store/store.h"
#include "tests/support/rig.h"

namespace bydiv {
namespace {

struct LedgerModel {
  Region searched[2];  // by axis
  Region imported[2];

  [[nodiscard]] Region all() const {
    Region sum;
    for (const Region& part : {searched[0], searched[1], imported[0], imported[1]}) sum += part;
    return sum;
  }
};

void change_ledger(Connection& db, LedgerModel& model, const Block& block, int choice) {
  const auto axis = static_cast<int>(block.range.axis);
  if (choice == 0) {
    remove_coverage(db, block);
    model.searched[axis] = model.searched[axis] - Region(block);
  } else {
    add_coverage(db, block, choice == 1 ? Source::kImported : Source::kSearched);
    (choice == 1 ? model.imported : model.searched)[axis] += Region(block);
    model.imported[axis] = model.imported[axis] - model.searched[axis];
  }
  const char* const sql = "SELECT {block} FROM ledger WHERE axis = ? AND imported = ?";
  EXPECT_EQ(tiling(db.column<Block>(sql, axis, false)), model.searched[axis]);
  EXPECT_EQ(tiling(db.column<Block>(sql, axis, true)), model.imported[axis]);
}

TEST(Ledger, FollowsTheModel) {
  for (u64 seed = 0; seed < 60 && !HasFailure(); ++seed) {
    Dice dice(seed);
    const Terrain& terrain = kTerrains[seed % 20 == 0 ? 2 : seed % 3 == 0 ? 1 : 0];
    const auto draw = [&] {
      return random_block(
          dice, terrain,
          &terrain == kTerrains && dice.between(0, 4) == 0 ? Form::kComposite : Form::kMersenne);
    };
    Store(Store::kInMemory).write([&](Connection& db) {
      LedgerModel model;
      for (int step = 0; step < 14 && !HasFailure(); ++step) {
        SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
        change_ledger(db, model, draw(), dice.between(0, 3));

        const Block asked = draw();
        const Region gaps = tiling(uncovered(db, asked));
        const Region due = Region(asked) - model.all();
        EXPECT_EQ(due - gaps, Region()) << "taken for covered, in " << describe(asked);
        const auto axis = static_cast<int>(asked.range.axis);
        const Region allowed = Region(asked) - model.searched[axis] - model.imported[axis];
        // A list may repeat a little of the other axis, and so stay one block.
        const bool exact = !is_list(asked.exponents) && exponent_count(asked) < 200;
        EXPECT_EQ(gaps - (exact ? due : allowed), Region()) << describe(asked);
      }
    });
  }
}

TEST(Ledger, PiecesAddedInAnyOrderBecomeOneRow) {
  const Block whole{{{1009, 99'991}}, Range::bits(1, 60)};
  for (const Cut cut : {Cut::kRange, Cut::kExponents}) {
    std::vector<Block> parts;
    const auto step = u256::from_double(extent(whole, cut).size() / 100);
    for (std::optional<Block> rest = whole; rest;) {
      auto [head, tail] = split_after(*rest, cut, extent(*rest, cut).first + step);
      if (head) parts.push_back(*head);
      rest = tail;
    }
    std::shuffle(parts.begin(), parts.end(), std::mt19937_64(1));
    Store(Store::kInMemory).write([&](Connection& db) {
      for (const Block& part : parts) add_coverage(db, part, Source::kSearched);
      EXPECT_EQ(db.column<Block>("SELECT {block} FROM ledger"), std::vector{whole});
    });
  }
}

}  // namespace
}  // namespace bydiv
