#include "formats/gimps/mfaktc_ini.h"

#include <fmt/format.h>

#include <set>

#include "formats/text/line_reader.h"
#include "formats/text/text.h"

namespace bydiv {

AfterFactor MfaktcSettings::after_factor(bool in_stages) const {
  if (stop_after_factor == 2) return AfterFactor::kStop;
  return stop_after_factor == 1 && in_stages ? AfterFactor::kFinishLevel : AfterFactor::kContinue;
}

std::optional<MfaktcSettings> read_mfaktc_ini(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) return std::nullopt;
  MfaktcSettings settings;
  std::set<std::string> seen;
  LineReader lines(file.string());
  while (const auto line = lines.next()) {
    const size_t equals = line->find('=');
    if (equals == std::string_view::npos) continue;
    const std::string_view written_key = trim(line->substr(0, equals));
    const std::string key = lower_case(written_key);
    if (!seen.insert(key).second) continue;  // the first wins
    const std::string_view value = trim(line->substr(equals + 1));
    const auto number = [&](int most) {
      const std::string_view digit = value.substr(0, value.find_first_of(" \t#;/"));
      if (digit.size() == 1 && digit[0] >= '0' && digit[0] <= '0' + most) return digit[0] - '0';
      throw lines.error(
          fmt::format("{} must be from 0 to {}, not '{}'", written_key, most, excerpt(value)));
    };
    if (key == "stages") settings.stages = number(1) == 1;
    if (key == "stopafterfactor") settings.stop_after_factor = number(2);
    if (key == "v5userid") settings.credit.user = value;
    if (key == "computerid") settings.credit.computer = value;
  }
  return settings;
}

}  // namespace bydiv
