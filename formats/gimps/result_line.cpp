#include "formats/gimps/result_line.h"

#include <fmt/format.h>
#include <zlib.h>

#include <nlohmann/json.hpp>

#include "common/base/errors.h"
#include "common/math/big.h"
#include "common/math/numbers.h"
#include "formats/gimps/divisors.h"
#include "formats/text/text.h"
#include "formats/text/times.h"

namespace bydiv {
namespace {

using ResultJson = nlohmann::ordered_json;

#if defined(__aarch64__)
constexpr std::string_view kArchitecture = "ARM64";
#else
constexpr std::string_view kArchitecture = "x86_64";
#endif

// Null if `object` lacks it.
const ResultJson& member(const ResultJson& object, std::string_view key) {
  static const ResultJson kAbsent;
  if (!object.is_object()) return kAbsent;
  for (auto entry = object.begin(); entry != object.end(); ++entry) {
    if (equals_ignoring_case(entry.key(), key)) return entry.value();
  }
  return kAbsent;
}

// Programs differ in which numbers they quote.
std::string scalar_text(const ResultJson& value, std::string_view key) {
  if (value.is_null()) return "";
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_integer() || value.is_boolean()) return value.dump();
  throw InputError(
      fmt::format(R"("{}" must be a string, or a whole number below 2^64 without a point)", key));
}

std::string member_text(const ResultJson& object, std::string_view key) {
  return scalar_text(member(object, key), key);
}

std::vector<std::string> member_factors(const ResultJson& object, std::string_view key) {
  std::vector<std::string> factors;
  for (const ResultJson& factor : member(object, key)) {
    factors.push_back(parse_divisor(scalar_text(factor, key), "factor").get_str());
  }
  std::ranges::sort(factors, decimal_less);
  return factors;
}

void read_trial_factoring(const ResultJson& line, ResultLine& result) {
  Assignment& work = result.assignment;
  const auto level = [&](std::string_view key) {
    const std::string text = member_text(line, key);
    if (text.empty()) throw InputError(fmt::format(R"(the result has no "{}")", key));
    return static_cast<int>(parse_number(text, key, 128));
  };
  work.bit_lo = level("bitlo");
  work.bit_hi = level("bithi");
  const std::string complete = lower_case(member_text(line, "rangecomplete"));
  result.range_complete = complete == "true" || complete == "1";

  const std::string status = upper_case(member_text(line, "status"));
  if (status != (result.factors.empty() ? "NF" : "F")) {
    throw InputError(fmt::format("status '{}' does not fit a result with {} factors",
                                 excerpt(status), result.factors.size()));
  }
}

void read_provenance(const ResultJson& line, ResultLine& result) {
  const ResultJson& program = member(line, "program");
  result.program = member_text(program, "name");
  result.version = member_text(program, "version");
  result.kernel = member_text(program, "kernel");
  result.details = member_text(program, "details");
  result.os = member_text(member(line, "os"), "os");
  result.architecture = member_text(member(line, "os"), "architecture");
  result.timestamp = member_text(line, "timestamp");
  result.user = member_text(line, "user");
  result.computer = member_text(line, "computer");
  result.assignment.id = upper_case(member_text(line, "aid"));
}

}  // namespace

ResultLine make_result(const Assignment& assignment, const std::vector<u128>& factors,
                       bool range_complete, std::chrono::sys_seconds finished_at,
                       const Credit& credit) {
  ResultLine result{.assignment = assignment,
                    .range_complete = range_complete,
                    .program = std::string(kProgramName),
                    .version = BYDIV_VERSION,
                    .os = "Linux",
                    .architecture = std::string(kArchitecture),
                    .timestamp = format_time(finished_at),
                    .user = credit.user,
                    .computer = credit.computer};
  for (const u128 factor : factors) {
    const bool known = std::ranges::any_of(assignment.known_factors, [&](const std::string& text) {
      const mpz_class product(text, 10);
      return product != 0 && product % to_big(factor) == 0;
    });
    if (!known) result.factors.push_back(to_decimal(factor));
  }
  return result;
}

std::string result_checksum(const ResultLine& result) {
  const Assignment& work = result.assignment;
  // The two empty fields are the FFT length and the error code of other kinds of work.
  const std::string fields =
      fmt::format("{};{};{};{};{};{};{:d};;;{};{};{};{};{};{};{}", work.exponent, result.worktype,
                  fmt::join(result.factors, ","), fmt::join(work.known_factors, ","), work.bit_lo,
                  work.bit_hi, result.range_complete, result.program, result.version, result.kernel,
                  result.details, result.os, result.architecture, result.timestamp);
  return fmt::format("{:08X}",
                     crc32_z(0, reinterpret_cast<const Bytef*>(fields.data()), fields.size()));
}

std::string format_result(const ResultLine& result) {
  const auto add_if_set = [](ResultJson& object, const char* key, const auto& value) {
    if (!value.empty()) object[key] = value;
  };
  const Assignment& work = result.assignment;
  ResultJson line{{"exponent", work.exponent},
                  {"worktype", result.worktype},
                  {"status", result.factors.empty() ? "NF" : "F"},
                  {"bitlo", work.bit_lo},
                  {"bithi", work.bit_hi},
                  {"rangecomplete", result.range_complete}};
  add_if_set(line, "factors", result.factors);
  add_if_set(line, "known-factors", work.known_factors);
  line["program"] = {{"name", result.program}, {"version", result.version}};
  add_if_set(line["program"], "kernel", result.kernel);
  add_if_set(line["program"], "details", result.details);
  line["timestamp"] = result.timestamp;
  add_if_set(line, "user", result.user);
  add_if_set(line, "computer", result.computer);
  add_if_set(line, "aid", work.id);
  line["os"] = {{"os", result.os}, {"architecture", result.architecture}};
  line["checksum"] = {{"version", 1}, {"checksum", result_checksum(result)}};
  return line.dump(-1, ' ', false, ResultJson::error_handler_t::replace);
}

ParsedResult parse_result(std::string_view text) {
  const ResultJson line = ResultJson::parse(text, nullptr, false);
  if (!line.is_object()) {
    throw InputError(
        fmt::format("'{}' is not valid JSON with one whole result on the line", excerpt(text)));
  }
  ParsedResult parsed;
  ResultLine& result = parsed.result;
  result.worktype = upper_case(trim(member_text(line, "worktype")));
  if (result.worktype != "TF" && !member(line, "rangecomplete").is_null()) {
    throw InputError(fmt::format(R"(a result with "rangecomplete" needs the worktype TF, not '{}')",
                                 excerpt(result.worktype)));
  }
  const std::string exponent = member_text(line, "exponent");
  if (exponent.empty()) {
    if (result.worktype == "TF") throw InputError(R"(the result has no "exponent")");
    return parsed;
  }
  result.assignment.exponent = static_cast<u64>(parse_number(exponent, "exponent", kMaxU64));
  result.factors = member_factors(line, "factors");
  result.assignment.known_factors = member_factors(line, "known-factors");
  if (result.worktype != "TF") return parsed;

  read_trial_factoring(line, result);
  read_provenance(line, result);
  const ResultJson& checksum = member(line, "checksum");
  parsed.checksum_fails =
      member_text(checksum, "version") == "1" &&
      !equals_ignoring_case(member_text(checksum, "checksum"), result_checksum(result));
  return parsed;
}

}  // namespace bydiv
