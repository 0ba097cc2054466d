#include "cli/gimps/mfaktc_handover.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>

#include "client/outage.h"
#include "client/result_calls.h"
#include "common/base/errors.h"
#include "common/math/big.h"
#include "common/verifier.h"
#include "common/wide_factor.h"
#include "formats/gimps/checkpoint.h"
#include "formats/gimps/divisors.h"
#include "formats/gimps/mfaktc_ini.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

// The words of --after-factor, in the order of AfterFactor.
constexpr std::array kAfterFactorWords{"continue", "stop", "finish-level"};

AfterFactor read_after_factor(const Arguments& arguments) {
  const auto word = std::ranges::find(kAfterFactorWords, arguments.text("--after-factor"));
  return static_cast<AfterFactor>(word - kAfterFactorWords.begin());
}

// mfaktc may report a product of factors as one.
std::vector<Hit> true_factors_of(const Checkpoint& checkpoint, const std::string& file) {
  const Assignment& stage = checkpoint.stage;
  std::vector<Hit> factors;
  for (const std::string& text : checkpoint.divisors) {
    const mpz_class divisor = parse_divisor(text, file + ": factor");
    if (!stage.form.takes_exponent(stage.exponent) ||
        mpz_sizeinbase(divisor.get_mpz_t(), 2) > 128 ||
        !divides(stage.form, stage.exponent, divisor)) {
      spdlog::warn("{}: {} does not divide {}, and is left out", file, excerpt(text),
                   stage.form.name(stage.exponent));
      continue;
    }
    for (const mpz_class& prime : split_divisor(stage.exponent, divisor).primes) {
      const Hit factor{stage.exponent, from_big(prime)};
      if (check_factor(factor, stage.form) == Verdict::kValid) factors.push_back(factor);
    }
  }
  std::ranges::sort(factors);
  factors.erase(std::unique(factors.begin(), factors.end()), factors.end());
  return factors;
}

void take_over_checkpoint(const std::filesystem::path& file, const std::vector<Assignment>& lines,
                          const OperatorClient& client) {
  const Checkpoint checkpoint = read_checkpoint(file);
  const Assignment& stage = checkpoint.stage;
  const std::string name = stage.form.name(stage.exponent);
  const std::vector<Hit> factors = true_factors_of(checkpoint, file.string());
  if (!factors.empty()) {
    v1::ImportRequest request;
    request.set_form(to_proto(stage.form));
    to_proto(factors, request.mutable_factors());
    retry_through_outage([&] { (void)client.unary(&ResultStub::Import, request); },
                         client.stop_token());
  }
  for (const Hit& factor : factors) {
    spdlog::info("{}: the factor {} of {} is verified and kept", file.string(), factor.divisor,
                 name);
  }

  const bool has_line = std::ranges::any_of(lines, [&](const Assignment& line) {
    return line.form == stage.form && line.exponent == stage.exponent &&
           line.bit_lo < stage.bit_hi && stage.bit_lo < line.bit_hi;
  });
  if (!has_line) {
    if (factors.empty()) return;
    return spdlog::warn(
        "{}: no work line asks for this range, so no result will report its factors; add the line "
        "Factor={},{},{} for that",
        file.string(), stage.exponent, stage.bit_lo, stage.bit_hi);
  }
  std::filesystem::rename(file, file.string() + ".old");
  spdlog::warn(
      "{}: the stage of {} from 2^{} to 2^{} starts again, since bydiv cannot resume from mfaktc's "
      "classes; the checkpoint now ends in .old",
      file.string(), name, stage.bit_lo, stage.bit_hi);
}

}  // namespace

FolderSettings read_folder_settings(const Arguments& arguments,
                                    const std::filesystem::path& folder) {
  const std::optional<MfaktcSettings> ini = read_mfaktc_ini(folder / "mfaktc.ini");
  const Form form = arguments.text("--form") == "wagstaff" ? Form::kWagstaff : Form::kMersenne;
  FolderSettings settings{{form, ini && ini->stages, AfterFactor::kFinishLevel},
                          ini ? ini->credit : Credit()};
  auto& [rules, credit] = settings;
  if (arguments.given("--stages")) rules.stages = arguments.text("--stages") == "on";
  if (ini) rules.after_factor = ini->after_factor(rules.stages);
  if (arguments.given("--after-factor")) rules.after_factor = read_after_factor(arguments);
  if (arguments.given("--user")) credit.user = arguments.text("--user");
  if (arguments.given("--computer")) credit.computer = arguments.text("--computer");

  const auto origin = [&](const char* option) {
    return arguments.given(option) ? option : ini ? "mfaktc.ini" : "default";
  };
  const auto name = [&](const std::string& value, const char* option) {
    return value.empty() ? "not set" : fmt::format("{} ({})", excerpt(value), origin(option));
  };
  spdlog::info("working {}: stages {} ({}), after a factor {} ({}), user {}, computer {}",
               folder.string(), rules.stages ? "on" : "off", origin("--stages"),
               kAfterFactorWords.at(static_cast<size_t>(rules.after_factor)),
               origin("--after-factor"), name(credit.user, "--user"),
               name(credit.computer, "--computer"));
  return settings;
}

void take_over_checkpoints(const std::filesystem::path& folder,
                           const std::vector<Assignment>& lines, const OperatorClient& client) {
  for (const std::filesystem::path& file : find_checkpoints(folder)) {
    try {
      take_over_checkpoint(file, lines, client);
    } catch (const InputError& fault) {
      spdlog::warn("{}; the file is passed over", fault.what());
    }
  }
}

}  // namespace bydiv
