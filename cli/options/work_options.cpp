#include "cli/options/work_options.h"

#include <fmt/format.h>

#include "cli/options/form_options.h"
#include "common/abilities.h"
#include "common/base/errors.h"
#include "common/gimps/depth.h"
#include "common/math/numbers.h"
#include "common/math/primality.h"
#include "formats/text/exponents_file.h"
#include "formats/text/number_names.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

// Ranges inside a list are spelled out. A range alone has no limit.
constexpr double kMaxIntegersInList = 1e7;

// No two primes below 2^64 lie this far apart.
constexpr u64 kLongerThanAnyPrimeGap = 2000;

// W11 names the same exponent as 11, among Wagstaff numbers.
std::string_view without_prefix(std::string_view text, Form form) {
  const auto [named, index] = split_number_name(text);
  if (named && named != form.family()) {
    throw InputError(fmt::format("'{}' is not of the {} form; give numbers of one form at a time",
                                 text, form.word()));
  }
  return index;
}

Interval<u64> parse_exponent_range(std::string_view text, Form form) {
  const size_t colon = text.find(':');
  const auto [first, last] =
      parse_interval(fmt::format("{}:{}", without_prefix(text.substr(0, colon), form),
                                 without_prefix(text.substr(colon + 1), form)),
                     "exponent", kMaxU64);
  // The smaller double Mersenne numbers are searched in another form.
  const u64 least = form == Form::kDoubleMersenne ? 2 : form.exponent_limits().first;
  if (last < least) {
    throw InputError(fmt::format("exponent range '{}' is empty: they start at {}", text, least));
  }
  return {std::max(static_cast<u64>(first), least), static_cast<u64>(last)};
}

u64 parse_one_exponent(std::string_view text, Form form) {
  const auto exponent =
      static_cast<u64>(parse_number(without_prefix(text, form), "exponent", kMaxU64));
  if (exponent < 2) throw InputError(fmt::format("exponent '{}' is below 2", text));
  return exponent;
}

bool is_range_item(std::string_view item) { return item.find(':') != std::string_view::npos; }

std::vector<u64> spell_out(const std::vector<std::string_view>& items, Form form) {
  std::vector<u64> listed;
  double integers = 0;
  for (const std::string_view item : items) {
    if (!is_range_item(item)) {
      listed.push_back(parse_one_exponent(item, form));
      continue;
    }
    const Interval<u64> span = parse_exponent_range(item, form);
    integers += span.size();
    if (integers > kMaxIntegersInList) {
      throw InputError(fmt::format(
          "the ranges in a list may span 10 million together; give '{}' on its own", item));
    }
    const std::vector<u64> inside =
        list_exponents({{span}, {}, form.prime_exponents() ? Form::kMersenne : Form::kComposite});
    listed.insert(listed.end(), inside.begin(), inside.end());
  }
  std::ranges::sort(listed);
  listed.erase(std::unique(listed.begin(), listed.end()), listed.end());
  return listed;
}

void require_primes(const Exponents& exponents, std::string_view text, Form form) {
  const Interval<u64> span = exponents.span;
  for (const u64 exponent : exponents.listed) {
    if (!is_prime(exponent)) {
      throw InputError(
          fmt::format("exponent {} is composite, not prime{}", exponent,
                      form == Form::kMersenne ? "; give --composite to search it anyway" : ""));
    }
  }
  if (span.last - span.first < kLongerThanAnyPrimeGap && primes_in(span).empty()) {
    throw InputError(fmt::format("exponent range '{}' is empty: it holds no prime", text));
  }
}

Range read_range(const Arguments& arguments) {
  arguments.at_most_one({"--bits", "--k", "--divisors", "--depth"});
  if (arguments.given("--depth")) {
    return Range::bits(1, read_depth(arguments).value_or(kGimpsDepths.back().bits));
  }
  if (arguments.given("--bits")) return read_bits(arguments.text("--bits"));
  const bool by_k = arguments.given("--k");
  if (!by_k && !arguments.given("--divisors")) {
    throw InputError(
        "no range was given; add --bits LO:HI, --k LO:HI, --divisors LO:HI or --depth BITS");
  }
  const std::string_view name = by_k ? "--k" : "--divisors";
  const auto [first, last] = parse_interval(arguments.text(name), name);
  if (last == 0) throw InputError(fmt::format("{} range '0:0' is empty: it starts at 1", name));
  return {by_k ? Range::Axis::kK : Range::Axis::kDivisor, {std::max<u256>(first, 1), last}};
}

void check_fermat_work(const Arguments& arguments) {
  if (names_exponents(arguments) || !arguments.given("--n")) {
    throw InputError(
        "Fermat numbers are searched by the n of their divisors k * 2^n + 1, which is "
        "at least m + 2 for Fm; write it like: fermat --n 33:40 --k 1:1e9");
  }
  for (const char* option : {"--stop-at-first", "--skip-factored"}) {
    if (arguments.given(option)) {
      throw InputError(fmt::format("{} cannot be used: each n serves many Fermat numbers", option));
    }
  }
}

void read_work_exponents(const Arguments& arguments, Work& work) {
  Block& block = work.spec.block;
  arguments.at_most_one({"EXPONENTS", "--exponents-file"});
  if (block.form == Form::kFermat) check_fermat_work(arguments);
  if (arguments.given("--exponents-file") && block.form != Form::kDoubleMersenne) {
    work.list = read_exponents_file(arguments.text("--exponents-file"), block.form);
    block.exponents = {work.list.span(), Exponents::Selection::kOnlyListed};
    return require_within_limits(block.form, block.exponents.span);
  }
  std::vector<Numbers> named = read_numbers(arguments, block.form);
  if (named.empty())
    throw InputError("no exponents were given; name them like 66362159 or 1000:2000");
  if (named.size() > 1) {
    throw InputError(
        "double Mersenne numbers up to MM61 and past it are separate jobs; give them one at a "
        "time");
  }
  block.form = named[0].form;
  block.exponents = std::move(named[0].exponents);
  work.list.append(std::exchange(block.exponents.listed, {}));
}

void check_composite_and_stepper(JobSpec& work) {
  Block& block = work.block;
  if (block.range.axis == Range::Axis::kK && !block.form.has_k()) {
    throw InputError("--composite needs --bits or --divisors: its divisors need not be 2kn + 1");
  }
  if (!block.form.has_k() && work.method.value_or(Method::kStepper) != Method::kStepper) {
    throw InputError(
        fmt::format("--composite needs the stepper, so --method {} cannot be used with it",
                    work.method == Method::kLadder ? "ladder" : "lattice"));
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

void check_work_limits(JobSpec& work) {
  check_composite_and_stepper(work);
  if (const auto why = why_unsearchable(work.block, work.method)) throw InputError(*why);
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

std::optional<int> read_depth(const Arguments& arguments) {
  if (arguments.text("--depth") == "gimps") return std::nullopt;
  return static_cast<int>(arguments.number("--depth", 2, kMaxDivisorBits));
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
  if (items.size() == 1 && is_range_item(items[0])) return {parse_exponent_range(items[0], form)};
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
  if (form.prime_exponents()) require_primes(exponents, text, form);
  return exponents;
}

Options work_options() {
  return join({
      exponent_options(),
      form_options(),
      {
          {"--bits", "LO:HI", "Divisors with 2^LO <= q < 2^HI"},
          {"--k", "LO:HI", "Divisors q = 2kp + 1, or k * 2^n + 1, with LO <= k <= HI"},
          {"--divisors", "LO:HI", "Divisors with LO <= q <= HI"},
          {"--depth", "BITS|gimps",
           "A campaign: take each exponent without a factor from its present depth to this one"},
          {"--stop-at-first", "", "End each exponent at its smallest factor in the range"},
          {"--composite", "", "Take any exponent, prime or not, and any prime divisor below 2^64"},
          {.name = "--method",
           .help = "auto takes the cheapest",
           .fallback = "auto",
           .choices = {"auto", "ladder", "stepper", "lattice"}},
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
  if (arguments.text("--method") == "lattice") work.method = Method::kLattice;
  if (arguments.given("--witness-bits")) {
    work.witness_bits = static_cast<int>(arguments.number("--witness-bits", 0, kNoWitnesses));
  }
  return work;
}

Work read_work(const Arguments& arguments) {
  Work work{read_work_rules(arguments)};
  work.spec.block = {{}, read_range(arguments), read_form_or_composite(arguments)};
  if (arguments.given("--depth")) {
    arguments.at_most_one({"--depth", "--composite"});
    arguments.at_most_one({"--depth", "--witness-bits"});
    work.spec.campaign = read_depth(arguments) ? Campaign::kToEndOfRange : Campaign::kToGimpsDepth;
  }
  read_work_exponents(arguments, work);
  check_work_limits(work.spec);
  return work;
}

}  // namespace bydiv
