#include "cli/options/form_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <utility>

#include "cli/options/work_options.h"
#include "common/base/errors.h"
#include "formats/text/number_names.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

bool says_fermat(const Arguments& arguments) {
  return form_of_word(arguments.text("EXPONENTS")) == Form::kFermat;
}

// The form of the first exponent that is written with one.
std::optional<Form> form_in_exponents(const Arguments& arguments) {
  if (says_fermat(arguments)) return Form::kFermat;
  for (const std::string_view item : split_list(arguments.text("EXPONENTS"))) {
    if (const std::optional<Form> form = split_number_name(item).form) return form;
  }
  return std::nullopt;
}

std::vector<Numbers> double_mersenne_numbers(const Exponents& indices) {
  std::vector<u64> wanted = indices.listed;
  if (indices.span.first == indices.span.last) {
    wanted = {indices.span.first};
  } else if (wanted.empty()) {
    std::ranges::copy_if(kDoubleMersenneIndices, std::back_inserter(wanted),
                         [&](u64 p) { return indices.span.contains(p); });
  }
  if (wanted.empty()) {
    throw InputError(fmt::format("no double Mersenne number up to MM127 lies in {}:{}",
                                 indices.span.first, indices.span.last));
  }
  std::map<Form::Kind, std::vector<u64>> by_form;
  for (const u64 p : wanted) {
    const auto [form, exponent] = double_mersenne_number(p);
    by_form[form.kind()].push_back(exponent);
  }
  std::vector<Numbers> numbers;
  numbers.reserve(by_form.size());
  for (const auto& [kind, list] : by_form) {
    numbers.push_back({kind, list.size() == 1 ? Exponents::one(list[0]) : Exponents::list(list)});
  }
  return numbers;
}

}  // namespace

Options form_options() {
  return {
      {.name = "--form",
       .help = "The kind of number; W1000003, MM31 or fermat in place of EXPONENTS say it too",
       .fallback = "mersenne",
       .choices = {"mersenne", "wagstaff", "double-mersenne", "fermat"}},
      {"--n", "LO:HI", "For Fermat numbers: the n of the divisors k * 2^n + 1"},
  };
}

Form read_form(const Arguments& arguments) {
  const Form chosen = form_of_word(arguments.text("--form")).value();
  const Form form = form_in_exponents(arguments).value_or(chosen);
  if (arguments.given("--form") && form != chosen) {
    throw InputError(fmt::format("'{}' does not go with --form {}: its form is {}",
                                 arguments.text("EXPONENTS"), chosen.word(), form.word()));
  }
  if (arguments.given("--n") && form != Form::kFermat) {
    throw InputError("--n is for Fermat numbers; write it like: fermat --n 30:40");
  }
  return form;
}

Form read_form_or_composite(const Arguments& arguments) {
  const Form form = read_form(arguments);
  if (!arguments.given("--composite")) return form;
  if (form != Form::kMersenne) throw InputError("--composite is for Mersenne numbers only");
  return Form::kComposite;
}

bool names_exponents(const Arguments& arguments) {
  return arguments.given("--exponents-file") ||
         (arguments.given("EXPONENTS") && !says_fermat(arguments));
}

void require_within_limits(Form form, Interval<u64> exponents) {
  const auto [first, last] = form.exponent_limits();
  if (form == Form::kWagstaff && exponents.first < first) {
    throw InputError("a Wagstaff number needs an odd prime exponent: (2^2 + 1) / 3 is not whole");
  }
  if (form == Form::kFermat && (exponents.first < first || exponents.last > last)) {
    throw InputError(
        fmt::format("n is past the limit: it starts at {}, and since k * 2^n + 1 must "
                    "stay below 2^{}, n ends at {}",
                    first, kMaxDivisorBits, last));
  }
}

std::vector<Numbers> read_numbers(const Arguments& arguments, Form form) {
  std::optional<Exponents> exponents;
  if (form != Form::kFermat) {
    exponents = read_exponents(arguments, form);
  } else if (arguments.given("--n")) {
    exponents = parse_exponents(arguments.text("--n"), form);
  }
  if (!exponents) return {};
  if (form == Form::kDoubleMersenne) return double_mersenne_numbers(*exponents);
  require_within_limits(form, exponents->span);
  return {{form, std::move(*exponents)}};
}

std::vector<Numbers> all_numbers(Form form) {
  if (form == Form::kDoubleMersenne) return double_mersenne_numbers({{13, 127}});
  return {{form, {form.exponent_limits()}}};
}

Numbers read_campaign_numbers(const Arguments& arguments) {
  const Form form = read_form(arguments);
  if (form != Form::kMersenne && form != Form::kWagstaff) {
    throw InputError("only Mersenne and Wagstaff numbers have campaigns; see 'bydiv coverage'");
  }
  std::vector<Numbers> named = read_numbers(arguments, form);
  if (named.empty()) throw InputError("no exponents were given; name them like 1e6:2e6");
  return std::move(named.front());
}

}  // namespace bydiv
