#include "cli/options/work_options.h"

#include <fmt/format.h>

#include "common/base/errors.h"
#include "common/math/numbers.h"
#include "common/math/primality.h"
#include "formats/text/exponents_file.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

// Ranges inside a list are spelled out. A range alone has no limit.
constexpr double kMaxIntegersInList = 1e7;

// No two primes below 2^64 lie this far apart.
constexpr u64 kLongerThanAnyPrimeGap = 2000;

Interval<u64> parse_exponent_range(std::string_view text) {
  const size_t colon = text.find(':');
  const auto [first, last] =
      parse_interval(fmt::format("{}:{}", without_m_prefix(text.substr(0, colon)),
                                 without_m_prefix(text.substr(colon + 1))),
                     "exponent", kMaxU64);
  if (last < 2)
    throw InputError(fmt::format("exponent range '{}' is empty: they start at 2", text));
  return {std::max<u64>(static_cast<u64>(first), 2), static_cast<u64>(last)};
}

u64 parse_one_exponent(std::string_view text) {
  const auto exponent = static_cast<u64>(parse_number(without_m_prefix(text), "exponent", kMaxU64));
  if (exponent < 2) throw InputError(fmt::format("exponent '{}' is below 2", text));
  return exponent;
}

bool is_range_item(std::string_view item) { return item.find(':') != std::string_view::npos; }

std::vector<u64> spell_out(const std::vector<std::string_view>& items, Form form) {
  std::vector<u64> listed;
  double integers = 0;
  for (const std::string_view item : items) {
    if (!is_range_item(item)) {
      listed.push_back(parse_one_exponent(item));
      continue;
    }
    const Interval<u64> span = parse_exponent_range(item);
    integers += span.size();
    if (integers > kMaxIntegersInList) {
      throw InputError(fmt::format(
          "the ranges in a list may span 10 million together; give '{}' on its own", item));
    }
    const std::vector<u64> inside = list_exponents({{span}, {}, form});
    listed.insert(listed.end(), inside.begin(), inside.end());
  }
  std::ranges::sort(listed);
  listed.erase(std::unique(listed.begin(), listed.end()), listed.end());
  return listed;
}

void require_primes(const Exponents& exponents, std::string_view text) {
  const Interval<u64> span = exponents.span;
  for (const u64 exponent : exponents.listed) {
    if (!is_prime(exponent)) {
      throw InputError(fmt::format(
          "exponent {} is composite, not prime; give --composite to search it anyway", exponent));
    }
  }
  if (span.last - span.first < kLongerThanAnyPrimeGap && primes_in(span).empty()) {
    throw InputError(fmt::format("exponent range '{}' is empty: it holds no prime", text));
  }
}

Range read_range(const Arguments& arguments) {
  arguments.at_most_one({"--bits", "--k", "--divisors"});
  if (arguments.given("--bits")) return read_bits(arguments.text("--bits"));
  const bool by_k = arguments.given("--k");
  if (!by_k && !arguments.given("--divisors")) {
    throw InputError("no range was given; add --bits LO:HI, --k LO:HI or --divisors LO:HI");
  }
  const std::string_view name = by_k ? "--k" : "--divisors";
  const auto [first, last] = parse_interval(arguments.text(name), name);
  if (last == 0) throw InputError(fmt::format("{} range '0:0' is empty: it starts at 1", name));
  return {by_k ? Range::Axis::kK : Range::Axis::kDivisor, {std::max<u256>(first, 1), last}};
}

void read_work_exponents(const Arguments& arguments, Work& work) {
  const Form form = work.spec.block.form;
  Exponents& exponents = work.spec.block.exponents;
  arguments.at_most_one({"EXPONENTS", "--exponents-file"});
  if (arguments.given("--exponents-file")) {
    work.list = read_exponents_file(arguments.text("--exponents-file"), form);
    exponents = {work.list.span(), Exponents::Selection::kOnlyListed};
  } else if (std::optional<Exponents> named = read_exponents(arguments, form)) {
    exponents = std::move(*named);
    work.list.append(std::exchange(exponents.listed, {}));
  } else {
    throw InputError("no exponents were given; name them like 66362159 or 1000:2000");
  }
}

void check_work_limits(JobSpec& work) {
  Block& block = work.block;
  if (block.range.axis == Range::Axis::kK) {
    if (!block.form.has_k()) {
      throw InputError("--composite needs --bits or --divisors: its divisors need not be 2kn + 1");
    }
    const u64 p = block.exponents.span.last;
    if (k_interval(block.range, p, block.form) != block.range.span) {
      throw InputError(fmt::format(
          "--k is past the limit: 2kp + 1 must stay below 2^256, so for exponent {} k ends at {}",
          p, block.form.last_k(kMaxU256, p)));
    }
  }
  if (!block.form.has_k() && work.method == Method::kLadder) {
    throw InputError("--composite needs the stepper, so --method ladder cannot be used with it");
  }
  if (block.form.has_k() && work.method != Method::kStepper) return;
  if (block.range.axis == Range::Axis::kDivisor && block.range.span.last == u256{1} << 64 &&
      block.range.span.first <= kMaxU64) {
    block.range.span.last = kMaxU64;  // 2^64 is no prime
  }
  if (divisor_hull(block).last > kMaxU64) {
    throw InputError(fmt::format("the range is past the limit: with {}, divisors end at 2^64",
                                 !block.form.has_k() ? "--composite" : "--method stepper"));
  }
}

}  // namespace

Range read_bits(const std::string& text) {
  const auto [low, high] = parse_interval(text, "--bits");
  if (high > kMaxDivisorBits) {
    throw InputError(fmt::format("--bits '{}' is past the limit: divisors end at 2^256", text));
  }
  if (low == high) {
    throw InputError(fmt::format("--bits range '{}' is empty: it means 2^LO <= q < 2^HI", text));
  }
  return Range::bits(static_cast<int>(low), static_cast<int>(high));
}

Options exponent_options() {
  return {
      {"EXPONENTS", "", "66362159, M66362159, 11,23,29 or 1000:2000 (its primes, ends included)"},
      {"--exponents-file", "FILE",
       "A list of exponents, or a CSV with an exponent column; - is stdin"},
  };
}

Exponents parse_exponents(std::string_view text, Form form) {
  const std::vector<std::string_view> items = split_list(text);
  if (items.size() == 1 && is_range_item(items[0])) return {parse_exponent_range(items[0])};
  std::vector<u64> listed = spell_out(items, form);
  if (listed.empty()) throw InputError(fmt::format("exponents '{}' hold no prime", text));
  if (listed.size() == 1 && form.takes_exponent(listed[0])) return Exponents::one(listed[0]);
  return Exponents::list(std::move(listed));
}

std::optional<Exponents> read_exponents(const Arguments& arguments, Form form) {
  arguments.at_most_one({"EXPONENTS", "--exponents-file"});
  if (arguments.given("--exponents-file")) {
    return Exponents::list(
        read_exponents_file(arguments.text("--exponents-file"), form).to_vector());
  }
  if (!arguments.given("EXPONENTS")) return std::nullopt;
  const std::string& text = arguments.text("EXPONENTS");
  Exponents exponents = parse_exponents(text, form);
  if (form.prime_exponents()) require_primes(exponents, text);
  return exponents;
}

Options work_options() {
  return join({
      exponent_options(),
      {
          {"--bits", "LO:HI", "Divisors with 2^LO <= q < 2^HI"},
          {"--k", "LO:HI", "Divisors q = 2kp + 1 with LO <= k <= HI"},
          {"--divisors", "LO:HI", "Divisors with LO <= q <= HI"},
          {"--stop-at-first", "", "End each exponent at its smallest factor in the range"},
          {"--composite", "", "Take any exponent, prime or not, and any prime divisor below 2^64"},
          {.name = "--method",
           .help = "auto takes the cheaper one",
           .fallback = "auto",
           .choices = {"auto", "ladder", "stepper"}},
          {"--witness-bits", "T", "Report one prime in 2^T as evidence (default: set per unit)"},
          {"--skip-factored", "", "Leave out exponents that already have a known factor"},
          {"--dry-run", "", "Print what would be searched, how, and for how long; change nothing"},
      },
  });
}

JobSpec read_work_rules(const Arguments& arguments) {
  JobSpec work;
  if (arguments.given("--stop-at-first")) work.after_factor = AfterFactor::kStop;
  work.skip_factored = arguments.given("--skip-factored");
  if (arguments.text("--method") == "ladder") work.method = Method::kLadder;
  if (arguments.text("--method") == "stepper") work.method = Method::kStepper;
  if (arguments.given("--witness-bits")) {
    work.witness_bits = static_cast<int>(arguments.number("--witness-bits", 0, kNoWitnesses));
  }
  return work;
}

Work read_work(const Arguments& arguments) {
  Work work{read_work_rules(arguments)};
  work.spec.block = {{},
                     read_range(arguments),
                     arguments.given("--composite") ? Form::kComposite : Form::kMersenne};
  read_work_exponents(arguments, work);
  check_work_limits(work.spec);
  return work;
}

}  // namespace bydiv
