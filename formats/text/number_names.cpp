#include "formats/text/number_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/base/errors.h"
#include "formats/text/text.h"

namespace bydiv {

std::optional<Form> form_of_word(std::string_view word) {
  for (int kind = 0; kind < Form::kKinds; ++kind) {
    const Form form = static_cast<Form::Kind>(kind);
    if (equals_ignoring_case(word, form.word())) return form;
  }
  return std::nullopt;
}

NumberName split_number_name(std::string_view text) {
  constexpr std::pair<std::string_view, Form> kPrefixes[] = {{"M", Form::kMersenne},
                                                             {"W", Form::kWagstaff},
                                                             {"MM", Form::kDoubleMersenne},
                                                             {"F", Form::kFermat}};
  for (const auto& [prefix, form] : kPrefixes) {
    if (starts_ignoring_case(text, prefix) && all_digits(text.substr(prefix.size(), 1))) {
      return {form, text.substr(prefix.size())};
    }
  }
  return {std::nullopt, text};
}

Number double_mersenne_number(u64 p) {
  if (p > std::ranges::max(kDoubleMersenneIndices)) {
    throw InputError(fmt::format(
        "MM{} is past the limit: divisors end at 2^{}, so double Mersenne numbers end at MM127", p,
        kMaxDivisorBits));
  }
  if (std::ranges::count(kDoubleMersenneIndices, p) == 0) {
    throw InputError(fmt::format("MM{0} cannot be searched: 2^{0} - 1 is not prime", p));
  }
  if (p > 64) return {Form::kDoubleMersenne, p};
  return {Form::kMersenne, (u64{1} << p) - 1};
}

}  // namespace bydiv
