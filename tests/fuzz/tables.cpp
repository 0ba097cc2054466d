// Lists of exponents, and tables with several columns.
#include <utility>
#include <vector>

#include "common/math/primality.h"
#include "formats/text/exponents_file.h"
#include "formats/text/table_reader.h"
#include "formats/text/text.h"
#include "tests/fuzz/target.h"

namespace bydiv::fuzz {
namespace {

std::optional<std::vector<std::pair<u64, u256>>> rows_of(std::string_view text) {
  return accepted([&] {
    TableReader table(as_file(text), {{{"exponent", "p"}}, {{"factor", "k"}}});
    std::vector<std::pair<u64, u256>> rows;
    while (table.next()) rows.emplace_back(table.exponent(0), table.number(1));
    return rows;
  });
}

}  // namespace

void try_input(std::string_view input) {
  const auto rows = rows_of(input);
  if (rows && !contains(input, "\r")) {
    expect(rows_of(with_crlf(input)) == rows, "line ends make no difference");
  }
  const auto exponents =
      accepted([&] { return read_exponents_file(as_file(input), Form()).to_vector(); });
  u64 previous = 0;
  for (const u64 exponent : exponents.value_or(std::vector<u64>())) {
    expect(std::exchange(previous, exponent) < exponent && is_prime(exponent),
           "exponents are ascending primes");
  }
}

}  // namespace bydiv::fuzz
