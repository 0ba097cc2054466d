// A real coordinator that serves its status page.
#pragma once

#include <string>

#include "tests/coordinator/web/browser.h"
#include "tests/support/fleet.h"

namespace bydiv::test {

class ServedPage : public FleetTest {
 protected:
  void start_with_page(const std::string& options = "") {
    start_coordinator("--http " + page_ + " " + options);
  }

  [[nodiscard]] HttpReply get(const std::string& path) const {
    return http("http://" + page_, {path});
  }

  // Has a worker of this name find the factors of one exponent.
  void find_factors(const std::string& name, const std::string& exponent) {
    succeed("submit " + exponent + " --bits 1:30" + remote());
    EXPECT_EQ(start_worker(name, "--exit-when-idle")->wait().status, 0);
  }

  void import(const std::string& lines) {
    const Outcome outcome = run(directory_, words("import -" + remote()), {.input = lines});
    EXPECT_EQ(outcome.status, 0) << outcome;
  }

  std::string page_ = free_address();
};

}  // namespace bydiv::test
