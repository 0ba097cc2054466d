// One line of results.json.txt, the format in which PrimeNet and mersenne.ca take results.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "common/gimps/assignment.h"

namespace bydiv {

inline constexpr std::string_view kProgramName = "bydiv";

struct ResultLine {
  Assignment assignment;
  std::string worktype = "TF";
  std::vector<std::string> factors = {};  // in decimal, ascending
  bool range_complete = false;
  std::string program = {};
  std::string version = {};
  std::string kernel = {};
  std::string details = {};
  std::string os = {};
  std::string architecture = {};
  std::string timestamp = {};  // UTC, as 2026-01-02 03:04:05
  std::string user = {};
  std::string computer = {};

  // Only other programs' lines have these.
  std::string begin_k = {};  // in decimal; if set, no smaller k was searched
  std::string end_k = {};    // in decimal; if set, no larger k was searched
  bool list_is_cut = false;  // a list of factors ended in "..."
};

// Whom a result credits. Empty names are left out of it.
struct Credit {
  std::string user;
  std::string computer;
};

// This program's result for a finished assignment, given the factors in its range, ascending.
// Factors that the assignment names as known are not reported again.
[[nodiscard]] ResultLine make_result(const Assignment& assignment, const std::vector<u256>& factors,
                                     bool range_complete, std::chrono::sys_seconds finished_at,
                                     const Credit& credit);

// Eight hex digits: the CRC-32 that PrimeNet checks.
[[nodiscard]] std::string result_checksum(const ResultLine& result);

// Whether results.json.txt can hold the result. For other work, see result_text.h.
[[nodiscard]] inline bool has_json_result(const Assignment& work) {
  return work.form == Form::kMersenne && !work.k;
}

// Strict JSON, without a line end. Requires has_json_result().
[[nodiscard]] std::string format_result(const ResultLine& result);

struct ParsedResult {
  ResultLine result;  // of any program; the exponent is 0 unless it is about a Mersenne number
  bool checksum_fails = false;
};

// Throws InputError for a damaged line. The message names neither file nor line.
[[nodiscard]] ParsedResult parse_result(std::string_view text);

}  // namespace bydiv
