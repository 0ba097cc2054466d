#include "formats/text/exponents_file.h"

#include <fmt/format.h>

#include "common/math/primality.h"
#include "formats/text/table_reader.h"

namespace bydiv {
namespace {

// Testing a row takes a microsecond or more, ten times as long as reading it. Later rows are
// checked together, once they are sorted and a sieve can do it.
constexpr u64 kRowsTestedAtOnce = 1 << 14;

// The exponents of the rows that ask to be searched.
class WantedRows {
 public:
  WantedRows(const std::string& path, Form form)
      : form_(form),
        table_(path, {{{"exponent", "exponents", "p"}}, {{"passedAllTests", "isPerfect"}, false}}) {
  }

  std::optional<u64> next() {
    while (table_.next()) {
      if (++rows_ > kMaxExponentRows) {
        throw lines().error(fmt::format("the limit is {} rows", kMaxExponentRows));
      }
      const u64 exponent = table_.exponent(kExponent, form_);
      if (!table_.has(kSurvived) || table_.flag(kSurvived)) return exponent;
    }
    return std::nullopt;
  }

  [[nodiscard]] InputError not_prime(u64 exponent) const {
    return lines().error(fmt::format(
        "exponent {} is not prime{}", exponent,
        form_ == Form::kMersenne ? "; --composite searches composite exponents too" : ""));
  }

  [[nodiscard]] u64 rows() const { return rows_; }
  [[nodiscard]] const LineReader& lines() const { return table_.lines(); }

 private:
  enum { kExponent, kSurvived };

  Form form_;
  TableReader table_;
  u64 rows_ = 0;
};

void require_primes(const ExponentSet& exponents, const std::string& path, Form form) {
  exponents.for_each_part([&](const std::vector<u64>& list) {
    const auto composite = first_composite(list);
    if (!composite) return;
    WantedRows again(path, form);  // to find its line
    for (auto exponent = again.next(); exponent && exponent != composite;) exponent = again.next();
    throw again.not_prime(*composite);
  });
}

}  // namespace

ExponentSet read_exponents_file(const std::string& path, Form form) {
  WantedRows wanted(path, form);
  ExponentSet::Builder builder;
  bool all_tested = true;
  while (const auto exponent = wanted.next()) {
    all_tested = wanted.rows() <= kRowsTestedAtOnce || !wanted.lines().can_reread();
    if (form.prime_exponents() && all_tested && !is_prime(*exponent))
      throw wanted.not_prime(*exponent);
    builder.add(*exponent);
  }
  ExponentSet exponents = std::move(builder).finish();
  if (exponents.size() == 0) {
    throw InputError(fmt::format("{} holds no {}", wanted.lines().name(),
                                 wanted.rows() == 0 ? "exponents" : "row that passed all tests"));
  }
  if (form.prime_exponents() && !all_tested) require_primes(exponents, path, form);
  return exponents;
}

}  // namespace bydiv
