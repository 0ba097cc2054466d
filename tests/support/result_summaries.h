#pragma once

#include <gtest/gtest.h>

#include <sstream>
#include <string>

#include "formats/gimps/result_line.h"
#include "tests/support/harness.h"

namespace bydiv::test {

// Each of bydiv's result lines as "exponent lo:hi factors", with a * if its range is incomplete.
inline Words result_summaries(const std::string& result_lines) {
  std::istringstream lines(result_lines);
  Words all;
  for (std::string line; std::getline(lines, line);) {
    const auto [result, checksum_fails] = parse_result(line);
    EXPECT_FALSE(checksum_fails) << line;
    EXPECT_EQ(result.program, "bydiv");
    const Assignment& work = result.assignment;
    all.push_back(std::to_string(work.exponent) + ' ' + std::to_string(work.bit_lo) + ':' +
                  std::to_string(work.bit_hi) + (result.range_complete ? "" : "*"));
    for (const std::string& factor : result.factors) all.back() += ' ' + factor;
  }
  return all;
}

}  // namespace bydiv::test
