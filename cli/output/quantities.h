// Quantities, rounded for people.
#pragma once

#include <string>

namespace bydiv {

// "0.42 s", "3 min 20 s", "5 h 07 min", "12 days", "340 years".
[[nodiscard]] std::string duration_words(double seconds);

// "950", "1.25 M", "313 G"; past the prefixes, "4.2e+21".
[[nodiscard]] std::string quantity_words(double value);

// As quantity_words(), but in full below a million, where the prefix k would stand beside the
// variable k: "350 k k/s".
[[nodiscard]] std::string count_words(double value);

// "1 value of k", "17.4 G values of k" or, for composite work, "1320 pairs".
[[nodiscard]] std::string size_words(double k, bool pairs);

// "313 G k/s, 10956 GHz-days/day". Composite work counts pairs of exponent and divisor.
[[nodiscard]] std::string rate_words(double k_per_second, double ghz_days_per_second,
                                     bool pairs = false);

// "2026-01-31T23:59:59Z".
[[nodiscard]] std::string utc_words(double unix_seconds);

}  // namespace bydiv
