// Numbers and their forms, as users write them.
#pragma once

#include <optional>
#include <string_view>

#include "common/block.h"

namespace bydiv {

// The form of a word such as "wagstaff", as Form::word() gives it, in any letter case.
[[nodiscard]] std::optional<Form> form_of_word(std::string_view word);

// M66362159, W1000003, MM127 or F12, in any letter case, taken apart.
struct NumberName {
  std::optional<Form> form;  // nothing if the text does not start like one of those
  std::string_view index;    // the rest of the text
};
[[nodiscard]] NumberName split_number_name(std::string_view text);

// The p of the double Mersenne numbers MMp that can have a factor below the limit on divisors.
inline constexpr u64 kDoubleMersenneIndices[] = {2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127};

// A number as the ledger and the engines know it.
struct Number {
  Form form;
  u64 exponent;
};

// Up to MM61, MMp is the Mersenne number with the exponent 2^p - 1. Throws InputError for a p that
// is not in the list above.
[[nodiscard]] Number double_mersenne_number(u64 p);

}  // namespace bydiv
