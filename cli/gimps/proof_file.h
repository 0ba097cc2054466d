#pragma once

#include <string>

#include "cli/output/output.h"

namespace bydiv {

// `verify FILE`: checks each proof and prints a row for it. Throws if any does not hold, and
// InputError if a line is not a proof.
void verify_proof_file(const std::string& path, Format format);

}  // namespace bydiv
