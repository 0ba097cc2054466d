#include "worker/slicer.h"

#include <gtest/gtest.h>

#include <random>

#include "common/cost.h"
#include "worker/lease_book.h"

namespace bydiv::worker {
namespace {

// The slices that a worker would search for the whole task, at a steady pace.
std::vector<Block> slices_of(const Task& task, Cut cut, double budget) {
  const Pace pace(4 * budget, Seconds(1));
  std::vector<Block> slices;
  for (Interval<u256> left = extent(task.block, cut);;) {
    const Task step = first_piece(task_piece(task, cut, left), cut, pace.budget());
    EXPECT_TRUE(search_step(step, cut, pace, [&](const Task& slice) {
      slices.push_back(slice.block);
      return Findings();
    }));
    const u256 reached = extent(step.block, cut).last;
    if (reached == left.last) return slices;
    left.first = reached + 1;
  }
}

u256 area_of(const Block& block) {
  return (block.range.span.last - block.range.span.first + 1) *
         (block.exponents.span.last - block.exponents.span.first + 1);
}

TEST(Slicer, SlicesTileTheirUnit) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 100; ++round) {
    SCOPED_TRACE(round);
    const u64 p = 2 + random() % 1'000'000;
    const u256 q = 1 + (random() >> (8 + random() % 50));
    const Task task{{{{p, p + random() % (1 << (random() % 14))}},
                     {Range::Axis::kDivisor, {q, q + (random() >> (8 + random() % 50))}}},
                    random() % 3 == 0 ? Method::kStepper : Method::kLadder};
    const Cut cut = random() % 2 == 0 ? Cut::kRange : Cut::kExponents;
    const std::vector<Block> slices = slices_of(task, cut, 1 + cost(task.block, task.method) / 30);

    u256 area = 0;
    for (size_t i = 0; i < slices.size(); ++i) {
      area += area_of(slices[i]);
      EXPECT_EQ(intersect(slices[i].range.span, task.block.range.span), slices[i].range.span);
      EXPECT_EQ(intersect(slices[i].exponents.span, task.block.exponents.span),
                slices[i].exponents.span);
      for (size_t j = 0; j < i; ++j) {
        ASSERT_FALSE(intersect(slices[i].range.span, slices[j].range.span) &&
                     intersect(slices[i].exponents.span, slices[j].exponents.span));
      }
    }
    EXPECT_EQ(area, area_of(task.block));
    EXPECT_LT(slices.size(), 200U);
  }
}

TEST(Slicer, CutsAnExponentThatIsTooLongForOneSlice) {
  const Task task{{Exponents::list({140000041, 140000053}), Range::bits(60, 64)}};
  for (const Block& slice : slices_of(task, Cut::kExponents, 1e9)) {
    EXPECT_LE(cost(slice, task.method), 2e9);
  }
}

TEST(Pace, SettlesOnTheRealSpeedAndShrugsOffAPause) {
  for (const double real_speed : {1e7, 1e9, 1e11}) {
    Pace pace(1e9, Seconds(0.3));
    for (int i = 0; i < 8; ++i) pace.observe(pace.budget(), Seconds(pace.budget() / real_speed));
    EXPECT_NEAR(pace.budget() / real_speed, 0.3, 0.001);
    pace.observe(pace.budget(), Seconds(3600));
    EXPECT_GT(pace.budget() / real_speed, 0.07);
  }
}

TEST(LeaseBook, SplitsABacklogIntoReportsThatFitAMessage) {
  LeaseBook book;
  book.add({1, 1, {{Exponents::one(11), {Range::Axis::kK, {1, 20}}}}});
  for (u256 k = 1; k <= 20; ++k) {
    EXPECT_EQ(book.begin_step().left.first, k);
    book.end_step(1, Step{{k, k}, {{}, std::vector<Hit>(40'000)}});
  }
  u256 next = 1;
  while (const auto report = book.take_report(LeaseBook::Due::kUrgentOnly)) {
    ASSERT_EQ(report->searched, (Interval<u256>{next, next + 1}));
    EXPECT_EQ(report->findings.witnesses.size(), 80'000U);
    next += 2;
    book.acknowledge(*report, {intersect<u256>({next, kMaxU256}, {1, 20}), {}});
  }
  EXPECT_EQ(next, 21U);
  EXPECT_EQ(book.size(), 0U);
}

}  // namespace
}  // namespace bydiv::worker
