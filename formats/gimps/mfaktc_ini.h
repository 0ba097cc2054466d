// The settings of mfaktc.ini that also apply to bydiv.
#pragma once

#include <filesystem>
#include <optional>

#include "common/job_spec.h"
#include "formats/gimps/result_line.h"

namespace bydiv {

// The defaults are those that mfaktc takes for a key that is missing.
struct MfaktcSettings {
  bool stages = true;
  int stop_after_factor = 1;
  Credit credit;

  // What StopAfterFactor means, given whether lines are worked in stages. Its value 1 finishes the
  // stage, which without stages is the whole line.
  [[nodiscard]] AfterFactor after_factor(bool in_stages) const;
};

// Nothing if there is no such file. Throws InputError, with file and line, for a bad value.
[[nodiscard]] std::optional<MfaktcSettings> read_mfaktc_ini(const std::filesystem::path& file);

}  // namespace bydiv
