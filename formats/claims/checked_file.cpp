#include "formats/claims/checked_file.h"

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "common/math/numbers.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

// Large numbers are decimal text. `given` holds the divisors of lines such as "M11 has a factor:
// 23", and `summary` the lines such as "found 2 factors for M11", which rest on those.
constexpr char kSpoolSchema[] = R"sql(
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -32768;
CREATE TABLE factor (form, exponent, divisor);
CREATE TABLE range (line, form, exponent, bit_lo, bit_hi, first, last, factors);
CREATE TABLE refusal (line, exponent, claim, reason);
CREATE TABLE given (form, exponent, bits, divisor, PRIMARY KEY (form, exponent, bits, divisor))
  WITHOUT ROWID;
CREATE TABLE summary (line, form, exponent, bit_lo, bit_hi, factor_count);
BEGIN;
)sql";

// SQLite's integers have a sign. Moving a number down by 2^63 keeps the order.
constexpr u64 kSignBit = u64{1} << 63;
i64 to_spool(u64 value) { return static_cast<i64>(value ^ kSignBit); }
u64 spooled_number(const SQLite::Column& column) {
  return static_cast<u64>(column.getInt64()) ^ kSignBit;
}
int to_spool(Form form) { return form.kind(); }
Form spooled_form(const SQLite::Column& column) { return static_cast<Form::Kind>(column.getInt()); }

template <class... Values>
void insert_row(SQLite::Statement& insert, const Values&... values) {
  insert.reset();
  SQLite::bind(insert, values...);
  insert.exec();
}

// SQLite keeps a database without a name in a file that no other process sees, and sorts on disk.
SQLite::Database open_spool() {
  SQLite::Database db("", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE | SQLite::OPEN_NOMUTEX);
  db.exec(kSpoolSchema);
  return db;
}

}  // namespace

struct CheckedFile::Spool {
  SQLite::Database db = open_spool();
  SQLite::Statement factor{db, "INSERT INTO factor VALUES (?, ?, ?)"};
  SQLite::Statement range{db, "INSERT INTO range VALUES (?, ?, ?, ?, ?, ?, ?, ?)"};
  SQLite::Statement refusal{db, "INSERT INTO refusal VALUES (?, ?, ?, ?)"};
  SQLite::Statement damage{db, "INSERT INTO refusal VALUES (?, NULL, ?, ?)"};
  SQLite::Statement given{db, "INSERT OR IGNORE INTO given VALUES (?, ?, ?, ?)"};
  SQLite::Statement summary{db, "INSERT INTO summary VALUES (?, ?, ?, ?, ?, ?)"};
};

CheckedFile::CheckedFile(const std::string& path, Form table_form)
    : spool_(std::make_unique<Spool>()) {
  constexpr u64 kClaimsPerNotice = 1'000'000;
  u64 claims = 0;
  const ClaimSink sink{
      [&](const Claim& claim) {
        add(claim);
        if (++claims % kClaimsPerNotice == 0) spdlog::info("{} rows checked", claims);
      },
      [&](const DamagedLine& damaged) {
        add({damaged.line, std::nullopt, {damaged.start, "is damaged: " + damaged.cause}});
      }};
  static_cast<ClaimCounts&>(counts_) = read_claims(path, table_form, sink);
  check_summaries();
}

CheckedFile::~CheckedFile() = default;

void CheckedFile::add(const Claim& claim) {
  const int form = to_spool(claim.form);
  const i64 exponent = to_spool(claim.exponent);
  const CheckedClaim checked = check_claim(claim);
  counts_.factors += checked.factors.size();
  counts_.divisors_split += checked.divisors_split;
  for (const mpz_class& factor : checked.factors) {
    insert_row(spool_->factor, form, exponent, factor.get_str());
  }
  for (const Refusal& refusal : checked.refusals) add({claim.line, claim.exponent, refusal});

  if (claim.counts_for_other_lines) {
    for (const mpz_class& value : claim.found) {
      const auto bits = static_cast<int>(mpz_sizeinbase(value.get_mpz_t(), 2));
      insert_row(spool_->given, form, exponent, bits, value.get_str());
    }
  }
  if (const auto& range = claim.searched; range && range->factors_on_other_lines) {
    insert_row(spool_->summary, to_spool(claim.line), form, exponent, range->bit_lo, range->bit_hi,
               to_spool(range->factor_count));
  } else {
    add_range(claim, checked);
  }
}

// Each summary is held against the divisors that the whole file gives within its levels, so the
// order of the lines makes no difference.
void CheckedFile::check_summaries() {
  constexpr int kMostFactorsInARange = 100;  // far more than any number is known to have
  SQLite::Statement summaries(spool_->db, "SELECT * FROM summary");
  SQLite::Statement given(
      spool_->db,
      "SELECT divisor FROM given WHERE form = ? AND exponent = ? AND bits > ? AND bits <= ?");
  while (summaries.executeStep()) {
    Claim claim{spooled_number(summaries.getColumn(0)), spooled_form(summaries.getColumn(1)),
                spooled_number(summaries.getColumn(2))};
    RangeClaim range{summaries.getColumn(3).getInt(), summaries.getColumn(4).getInt()};
    range.factor_count = spooled_number(summaries.getColumn(5));
    given.reset();
    SQLite::bind(given, to_spool(claim.form), to_spool(claim.exponent), range.bit_lo, range.bit_hi);
    while (range.doubt.empty() && given.executeStep()) {
      claim.found.emplace_back(given.getColumn(0).getString(), 10);
      if (claim.found.size() > kMostFactorsInARange) range.doubt = "it has too many factors";
    }
    claim.searched = std::move(range);
    add_range(claim, check_claim(claim));  // the divisors were counted at their own lines
  }
}

void CheckedFile::add_range(const Claim& claim, const CheckedClaim& checked) {
  if (checked.range_refusal) add({claim.line, claim.exponent, *checked.range_refusal});
  if (!checked.range || !claim.searched) return;
  ++counts_.ranges;
  insert_row(spool_->range, to_spool(claim.line), to_spool(claim.form), to_spool(claim.exponent),
             claim.searched->bit_lo, claim.searched->bit_hi,
             to_decimal(checked.range->divisors.first), to_decimal(checked.range->divisors.last),
             fmt::format("{}", fmt::join(checked.range->factors, ",")));
}

void CheckedFile::add(const FileRefusal& refused) {
  ++counts_.refusals;
  const auto& [claim, reason] = refused.refusal;
  if (refused.exponent) {
    insert_row(spool_->refusal, to_spool(refused.line), to_spool(*refused.exponent), claim, reason);
  } else {
    insert_row(spool_->damage, to_spool(refused.line), claim, reason);
  }
}

void CheckedFile::leave_out(const FileRange& range, const std::string& cause) {
  --counts_.ranges;
  add({range.line,
       range.exponent,
       {describe_levels(range.bit_lo, range.bit_hi), "is left out: " + cause}});
}

void CheckedFile::visit_factors(const std::function<void(Form, u64, const mpz_class&)>& visit) {
  SQLite::Statement rows(spool_->db,
                         "SELECT form, exponent, length(divisor), divisor FROM factor "
                         "GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4");
  for (mpz_class factor; rows.executeStep();) {
    factor.set_str(rows.getColumn(3).getText(), 10);
    visit(spooled_form(rows.getColumn(0)), spooled_number(rows.getColumn(1)), factor);
  }
}

void CheckedFile::visit_ranges(const std::function<void(const FileRange&)>& visit) {
  SQLite::Statement rows(spool_->db, "SELECT * FROM range ORDER BY form, exponent, bit_lo, line");
  while (rows.executeStep()) {
    const auto divisor = [&](int column) {
      return parse_number(rows.getColumn(column).getText(), "divisor");
    };
    FileRange range{spooled_number(rows.getColumn(0)), spooled_form(rows.getColumn(1)),
                    spooled_number(rows.getColumn(2)), rows.getColumn(3).getInt(),
                    rows.getColumn(4).getInt(),        {{divisor(5), divisor(6)}, {}}};
    const std::string factors = rows.getColumn(7).getString();
    for (const std::string_view factor : split_list(factors)) {
      if (!factor.empty()) range.checked.factors.push_back(parse_number(factor, "factor"));
    }
    visit(range);
  }
}

void CheckedFile::visit_refusals(const std::function<void(const FileRefusal&)>& visit) {
  SQLite::Statement rows(spool_->db, "SELECT * FROM refusal ORDER BY line, rowid");
  while (rows.executeStep()) {
    const SQLite::Column exponent = rows.getColumn(1);
    visit({spooled_number(rows.getColumn(0)),
           exponent.isNull() ? std::nullopt : std::optional(spooled_number(exponent)),
           {rows.getColumn(2).getString(), rows.getColumn(3).getString()}});
  }
}

}  // namespace bydiv
