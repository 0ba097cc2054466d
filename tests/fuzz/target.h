// What the fuzz targets share. Each must refuse bad input with an InputError, and meet its own
// checks on input that it accepts. Any other exception, and any fault of memory, is a finding.
#pragma once

#include <gmpxx.h>
#include <spdlog/spdlog.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/base/errors.h"
#include "common/form.h"

namespace bydiv::fuzz {

// Each target defines this.
void try_input(std::string_view input);

inline void expect(bool holds, const char* what) {
  if (!holds) throw std::logic_error(std::string("expected that ") + what);
}

// What `read` gives, or nothing if it refuses its input.
template <class Read>
auto accepted(const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// The path of a file in memory that holds `content` until the next call.
inline std::string as_file(std::string_view content) {
  static const int descriptor = memfd_create("input", 0);
  expect(ftruncate(descriptor, 0) == 0 &&
             pwrite(descriptor, content.data(), content.size(), 0) == std::ssize(content),
         "the input can be written");
  return "/proc/self/fd/" + std::to_string(descriptor);
}

// The same text as Windows saves it. Requires that it holds no CR.
inline std::string with_crlf(std::string_view text) {
  std::string saved;
  for (const char c : text) saved.append(c == '\n' ? "\r" : "").push_back(c);
  return saved;
}

// Whether `divisor` divides 2^exponent - 1, or 2^exponent + 1 for a Wagstaff number, by GMP alone.
inline bool truly_divides(Form form, u64 exponent, const mpz_class& divisor) {
  if (divisor < 3) return false;
  mpz_class residue = 2;
  mpz_powm_ui(residue.get_mpz_t(), residue.get_mpz_t(), exponent, divisor.get_mpz_t());
  return form == Form::kWagstaff ? residue + 1 == divisor : residue == 1;
}

}  // namespace bydiv::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): a target is one file
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  spdlog::set_level(spdlog::level::off);
  bydiv::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
