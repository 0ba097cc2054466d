#include "formats/gimps/result_line.h"

#include <fmt/format.h>
#include <zlib.h>

#include <nlohmann/json.hpp>

#include "common/base/errors.h"
#include "common/math/big.h"
#include "common/math/numbers.h"
#include "common/wide_factor.h"
#include "formats/gimps/divisors.h"
#include "formats/gimps/json_line.h"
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

// The factors under `key`: an array, or one string with commas. Prime95 ends a long list with an
// entry that is cut short, such as "232...".
void read_factors(const JsonLine& line, std::string_view key, std::vector<std::string>& factors,
                  bool& list_is_cut) {
  for (const std::string& entry : line.exact_list(key)) {
    for (const std::string_view factor : split_list(entry)) {
      if (factor.ends_with("...")) {
        list_is_cut = true;
      } else if (!entry.empty()) {
        factors.push_back(parse_divisor(factor, "factor").get_str());
      }
    }
  }
  std::ranges::sort(factors, decimal_less);
}

// The exponent, or 0 if the line is not about a Mersenne number. Prime95 names other numbers by
// the k, b, n and c of k * b^n + c.
u64 read_exponent(const JsonLine& line) {
  std::string_view key = "exponent";
  if (line.has("b") || line.has("c")) {
    const bool k_is_one = !line.has("k") || line.text("k") == "1" || line.text("k") == "1.0";
    if (!k_is_one || line.text("b") != "2" || line.text("c") != "-1") return 0;
    if (!line.has(key)) key = "n";
  }
  if (line.has(key)) {
    const std::string text = line.exact(key);
    const u256 exponent = parse_number(without_m_prefix(trim(text)), "exponent", kMaxU64);
    if (exponent < 2) throw InputError(fmt::format("exponent {} is below 2", exponent));
    return static_cast<u64>(exponent);
  }
  const bool is_result = line.has("factors") || line.has("known-factors") || line.has("bithi");
  if (is_result && !line.has("number")) throw InputError(R"(the result has no "exponent")");
  return 0;
}

void read_trial_factoring(const JsonLine& line, ResultLine& result) {
  const std::string complete = lower_case(line.text("rangecomplete"));
  result.range_complete = complete == "true" || complete == "1";
  const auto level = [&](std::string_view key) {
    if (line.has(key)) return static_cast<int>(parse_number(line.exact(key), key, kMaxDivisorBits));
    if (!result.range_complete) return 0;
    throw InputError(fmt::format(R"(the result has no "{}")", key));
  };
  result.assignment.bit_lo = level("bitlo");
  result.assignment.bit_hi = level("bithi");
  const auto k = [&](std::string_view key) {
    return line.has(key) ? parse_divisor(line.exact(key), key).get_str() : "";
  };
  result.begin_k = k("begink");
  result.end_k = k("endk");

  const std::string status = upper_case(trim(line.text("status")));
  const bool fits = result.factors.empty() ? status == "NF" || result.list_is_cut : status == "F";
  if (!fits) {
    throw InputError(fmt::format("status '{}' does not fit a result with {} factors",
                                 excerpt(status), result.factors.size()));
  }
}

void read_provenance(const JsonLine& line, ResultLine& result) {
  result.program = line.text("program.name");
  result.version = line.text("program.version");
  result.kernel = line.text("program.kernel");
  result.details = line.text("program.details");
  result.os = line.text("os.os");
  result.architecture = line.text("os.architecture");
  result.timestamp = line.text("timestamp");
  result.user = line.text("user");
  result.computer = line.text("computer");
  result.assignment.id = upper_case(line.text("aid"));
}

// Whether the line's checksum is right. A line without one of version 1 passes unchecked.
bool checksum_holds(const JsonLine& line, ResultLine result) {
  if (line.text("checksum.version") != "1") return true;
  const std::string given = line.text("checksum.checksum");
  if (equals_ignoring_case(given, result_checksum(result))) return true;
  result.kernel = line.text("program.subversion");  // its name in the betas of mfaktc 0.24
  return line.has("program.subversion") && equals_ignoring_case(given, result_checksum(result));
}

}  // namespace

ResultLine make_result(const Assignment& assignment, const std::vector<u256>& factors,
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
  // Release 0.1 stored known factors unchecked. A false one is not repeated, and hides nothing.
  std::vector<std::string>& known_factors = result.assignment.known_factors;
  std::erase_if(known_factors, [&](const std::string& text) {
    return !divides(assignment.form, assignment.exponent, mpz_class(text, 10));
  });
  for (const u256 factor : factors) {
    const bool known = std::ranges::any_of(known_factors, [&](const std::string& product) {
      return mpz_class(product, 10) % to_big(factor) == 0;
    });
    // A result in words has no place for known factors, so it gives them like the others.
    if (!known || assignment.form != Form::kMersenne) result.factors.push_back(to_decimal(factor));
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
  if (!has_json_result(work)) {
    throw std::logic_error(
        "GIMPS would take the JSON result of another form for a Mersenne number's");
  }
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
  const JsonLine line(text);
  ParsedResult parsed;
  ResultLine& result = parsed.result;
  result.worktype = upper_case(trim(line.text("worktype")));
  result.assignment.exponent = read_exponent(line);
  if (result.assignment.exponent == 0) return parsed;
  if (result.worktype != "TF" && line.has("rangecomplete")) {
    throw InputError(fmt::format(R"(a result with "rangecomplete" needs the worktype TF, not '{}')",
                                 excerpt(result.worktype)));
  }
  read_factors(line, "factor", result.factors, result.list_is_cut);
  read_factors(line, "factors", result.factors, result.list_is_cut);
  read_factors(line, "known-factors", result.assignment.known_factors, result.list_is_cut);
  if (result.worktype != "TF") return parsed;

  read_trial_factoring(line, result);
  read_provenance(line, result);
  parsed.checksum_fails = !checksum_holds(line, result);
  return parsed;
}

}  // namespace bydiv
