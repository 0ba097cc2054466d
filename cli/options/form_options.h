// Which numbers a command is about, in any form: EXPONENTS with --form and --n.
#pragma once

#include <vector>

#include "cli/options/command.h"
#include "common/block.h"

namespace bydiv {

// --form and --n. A command that takes them takes exponent_options() too.
[[nodiscard]] Options form_options();

// The form that --form names, or that EXPONENTS does, as W1000003, MM31, F12 and "fermat" do.
// Throws InputError if the two disagree.
[[nodiscard]] Form read_form(const Arguments& arguments);

// As read_form(), but kComposite if the command has --composite and it is given.
[[nodiscard]] Form read_form_or_composite(const Arguments& arguments);

// Whether EXPONENTS or --exponents-file gives any exponents. The word "fermat" gives none.
[[nodiscard]] bool names_exponents(const Arguments& arguments);

// Throws InputError for a Wagstaff exponent or a Fermat n that is too small or too large.
void require_within_limits(Form form, Interval<u64> exponents);

// Numbers of one form, by the exponents under which they are searched and stored.
struct Numbers {
  Form form;
  Exponents exponents;
};

// The numbers that the arguments name in `form`; none if they name none. Only double Mersenne
// numbers can give two entries: those up to MM61, and the later ones.
// For Fermat numbers this reads --n only.
[[nodiscard]] std::vector<Numbers> read_numbers(const Arguments& arguments, Form form);

// The Mersenne or Wagstaff numbers that the arguments must name, for the commands of campaigns.
[[nodiscard]] Numbers read_campaign_numbers(const Arguments& arguments);

[[nodiscard]] std::vector<Numbers> all_numbers(Form form);

}  // namespace bydiv
