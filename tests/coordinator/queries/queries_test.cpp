#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bitset>
#include <random>

#include "common/math/primality.h"
#include "coordinator/ledger/factors.h"
#include "coordinator/ledger/geometry.h"
#include "coordinator/ledger/ledger.h"
#include "coordinator/queries/coverage.h"
#include "coordinator/queries/depth_map.h"
#include "coordinator/queries/factor_list.h"
#include "coordinator/queries/import.h"
#include "proto/bydiv/v1/results.pb.h"
#include "proto/convert.h"
#include "tests/support/file_fixtures.h"

namespace bydiv {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Queries : public testing::Test {
 protected:
  void cover(const Block& block, Source source = Source::kSearched) {
    store_.write([&](Connection& db) { add_coverage(db, tidy(block).value(), source); });
  }

  std::vector<v1::CoverageRun> runs(const Exponents& exponents, std::optional<Range> target = {}) {
    v1::ListCoverageRequest request;
    to_proto(exponents, request.mutable_exponents());
    if (target) to_proto(target->span, request.mutable_target());
    std::vector<v1::CoverageRun> all;
    do {
      v1::ListCoverageResponse page;
      store_.read([&](Connection& db) { list_coverage(db, request, page); });
      all.insert(all.end(), page.runs().begin(), page.runs().end());
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return all;
  }

  // Such as "11:13 depth 20 S1:20 G20:30 I30:31".
  std::vector<std::string> described(const Exponents& exponents, std::optional<Range> target = {}) {
    std::vector<std::string> lines;
    for (const v1::CoverageRun& run : runs(exponents, target)) {
      lines.push_back(fmt::format("{}:{} depth {:.4g}", run.exponent_first(), run.exponent_last(),
                                  run.depth_bits()));
      for (const v1::Stretch& stretch : run.stretches()) {
        lines.back() += fmt::format(" {}{:.4g}:{:.4g}", "GSI"[stretch.kind()], stretch.bits_low(),
                                    stretch.bits_high());
      }
    }
    return lines;
  }

  v1::ImportResponse import(const v1::ImportRequest& request) {
    v1::ImportResponse response;
    Scheduler scheduler(store_, {}, {.wall = [] { return Seconds(1000); }});
    import_results(scheduler, request, response);
    return response;
  }

  std::vector<std::string> factors(v1::ListFactorsRequest request = {}) {
    std::vector<std::string> all;
    do {
      v1::ListFactorsResponse page;
      store_.read([&](Connection& db) { list_factors(db, request, page); });
      for (const v1::Factor& factor : page.factors()) all.push_back(factor.factor());
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return all;
  }

  Store store_{Store::kInMemory};
};

void add_range(v1::ImportRequest& request, u64 exponent, u32 low, u32 high,
               const std::vector<u256>& factors = {}) {
  v1::ImportedRange& range = *request.add_ranges();
  range.set_exponent(exponent);
  range.set_bit_lo(low);
  range.set_bit_hi(high);
  for (const u256 factor : factors) to_proto(factor, range.add_factors());
}

TEST_F(Queries, CoverageGivesDepthAndGaps) {
  cover({{{10, 100}}, Range::bits(1, 20)});
  cover({Exponents::one(31), Range::bits(30, 40)});
  cover({Exponents::one(37), Range::bits(20, 22)}, Source::kImported);
  cover({Exponents::one(1009), Range::bits(10, 12)});  // its first candidate is 2019
  cover({Exponents::one(1013), Range::bits(11, 12)});  // and this one's is 2027
  EXPECT_THAT(described({{2, 1020}}),
              ElementsAre("2:7 depth 0", "11:29 depth 20 S1:20",
                          "31:31 depth 20 S1:20 G20:30 S30:40", "37:37 depth 22 S1:20 I20:22",
                          "41:97 depth 20 S1:20", "101:997 depth 0", "1009:1009 depth 12 S10:12",
                          "1013:1013 depth 0 G1:11 S11:12", "1019:1019 depth 0"));
  EXPECT_THAT(described(Exponents::list({7, 31, 37}), Range::bits(21, 35)),
              ElementsAre("7:7 depth 0 G21:35", "31:31 depth 20 S1:20 G21:30 S30:40",
                          "37:37 depth 22 S1:20 I20:22 G22:35"));
  EXPECT_THAT(described({{kMaxU64 - 100, kMaxU64}}),
              ElementsAre("18446744073709551521:18446744073709551557 depth 0"));
}

TEST_F(Queries, CoverageJoinsRangesOfKAndOfDivisors) {
  cover({{{1000, 1100}}, {Range::Axis::kK, {1, 600}}});
  cover({Exponents::one(1031), Range::bits(20, 128)});
  EXPECT_THAT(described({{1000, 1100}}), ElementsAre("1009:1021 depth 20.21 S10.98:20.21",
                                                     "1031:1031 depth 128 S11.01:20.24 S20:128",
                                                     "1033:1097 depth 20.24 S11.01:20.24"));
}

TEST_F(Queries, CoverageAgreesWithTheLedgerAcrossPages) {
  std::mt19937 random(1);
  const std::vector<u64> primes = primes_in({2, 100'000});
  std::map<u64, std::bitset<3>> levels;  // 20, 21 and 22
  std::vector<u64> listed;
  for (const u64 p : primes) {
    if (random() % 2 == 0) listed.push_back(p);
    levels[p][1] = random() % 2 == 0;
    if (levels[p][1]) cover({Exponents::one(p), Range::bits(21, 22)});
  }
  cover({Exponents::list(listed), Range::bits(1, 21)});
  cover({{{2, 100'000}, Exponents::Selection::kExceptListed, listed}, Range::bits(22, 23)});
  for (const u64 p : primes) levels[p][std::ranges::binary_search(listed, p) ? 0 : 2] = true;

  for (const Exponents& asked : {Exponents{{2, 100'000}}, Exponents::list(primes)}) {
    auto p = primes.begin();
    for (const v1::CoverageRun& run : runs(asked)) {
      ASSERT_EQ(run.exponent_first(), *p);
      std::bitset<3> told;
      for (const v1::Stretch& stretch : run.stretches()) {
        for (int i = 0; i < 3 && stretch.kind() != v1::Stretch::KIND_GAP; ++i) {
          if (from_proto(stretch.range()).contains(u256{1} << (20 + i))) told[i] = true;
        }
      }
      for (; p != primes.end() && *p <= run.exponent_last(); ++p) ASSERT_EQ(told, levels[*p]) << *p;
    }
    EXPECT_EQ(p, primes.end());
  }
}

TEST_F(Queries, TheMapCountsExponentsByLevel) {
  cover({Exponents::one(1009), Range::bits(60, 62)});
  cover({Exponents::one(1013), Range::bits(61, 62)}, Source::kImported);
  v1::GetDepthMapResponse map;
  store_.read([&](Connection& db) { map_depth(db, {}, map); });
  ASSERT_EQ(map.columns_size(), 5);
  const auto& searched = map.columns(0).searched();
  ASSERT_EQ(searched.size(), 62);
  EXPECT_THAT(std::vector(searched.begin() + 59, searched.end()), ElementsAre(0, 1, 1));
  EXPECT_EQ(map.columns(4).first(), 1013U);
  EXPECT_EQ(map.columns(4).imported_size(), 62);
  EXPECT_EQ(map.columns(4).searched_size(), 0);

  cover({{{2, kMaxU64}}, {Range::Axis::kK, {1, 1}}});
  map.Clear();
  store_.read([&](Connection& db) { map_depth(db, {}, map); });
  u64 last = 1;
  for (const auto& column : map.columns())
    EXPECT_EQ(column.first(), std::exchange(last, column.last()) + 1);
  EXPECT_EQ(last, kMaxU64 - 58);
}

TEST_F(Queries, FactorsComeInOrderAcrossPages) {
  std::vector<Hit> hits;
  for (u64 exponent = 60; hits.size() < 10'500; exponent += 60) {
    for (const u64 factor : {3, 5, 7, 11, 13, 31, 41}) hits.push_back({exponent, factor});
  }
  store_.write([&](Connection& db) { insert_factors(db, hits, {Seconds(5), "w"}); });
  const std::vector<std::string> all = factors();
  ASSERT_EQ(all.size(), hits.size());
  for (size_t i = 0; i < all.size(); ++i) ASSERT_EQ(all[i], to_decimal(hits[i].divisor));
}

TEST_F(Queries, TheCoordinatorTrustsNoImportedFactor) {
  v1::ImportRequest request;
  to_proto(std::vector<Hit>{{11, 23}, {61, 3202882762801}}, request.mutable_factors());
  EXPECT_THAT(refusal([&] { import(request); }),
              HasSubstr("3202882762801, given for M61, does not"));
  to_proto(std::vector<Hit>{{11, 23}}, request.mutable_factors());
  add_range(request, 29, 1, 10, {233});
  EXPECT_THAT(refusal([&] { import(request); }), HasSubstr("must be imported before"));
  request.clear_ranges();
  v1::WideFactor& wide = *request.add_wide_factors();
  wide.set_exponent(199);
  wide.set_factor("26828803997912886929710867041891989490486893845712448833");
  EXPECT_THAT(refusal([&] { import(request); }), HasSubstr("does not divide"));
  EXPECT_THAT(factors(), ElementsAre());

  wide.set_exponent(197);
  to_proto(std::vector<Hit>{{197, 7487}}, request.mutable_factors());
  EXPECT_EQ(import(request).new_factors(), 2U);
  EXPECT_EQ(import(request).new_factors(), 0U);
  EXPECT_THAT(factors(), ElementsAre("7487", wide.factor()));
}

TEST_F(Queries, AKnownFactorKeepsAFalseRangeOutOfTheLedger) {
  v1::ImportRequest request;
  to_proto(std::vector<Hit>{{11, 23}, {11, 89}}, request.mutable_factors());
  add_range(request, 11, 1, 5, {23});
  add_range(request, 11, 5, 9);
  const v1::ImportResponse response = import(request);
  EXPECT_EQ(response.new_ranges(), 1U);
  ASSERT_EQ(response.contradictions_size(), 1);
  EXPECT_EQ(response.contradictions(0).index(), 1U);
  EXPECT_EQ(response.contradictions(0).factor().low(), 89U);
  EXPECT_THAT(described(Exponents::one(11)), ElementsAre("11:11 depth 5 I1:5"));
  EXPECT_EQ(import(request).new_ranges(), 0U);
}

}  // namespace
}  // namespace bydiv
