// A fleet of real processes in one temporary directory.
#pragma once

#include <gmock/gmock.h>

#include <csignal>
#include <memory>
#include <string>

#include "tests/support/harness.h"

namespace bydiv::test {

// The first two columns of the factors in CSV, as "exponent,factor" lines without the header.
inline Words factor_lines(const std::string& csv) {
  Words lines = words(csv);
  if (lines.empty() || !lines.front().starts_with("exponent,factor")) return {"no header"};
  lines.erase(lines.begin());
  for (std::string& line : lines) line.erase(line.find(',', line.find(',') + 1));
  return lines;
}

class FleetTest : public testing::Test {
 protected:
  // Runs a command that must succeed, and returns its stdout.
  std::string succeed(const std::string& line) {
    const Outcome outcome = run(directory_, words(line));
    EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome;
    return outcome.out;
  }

  void expect_failure(const std::string& line, int status, const std::string& cause) {
    const Outcome outcome = run(directory_, words(line));
    EXPECT_EQ(outcome.status, status) << line << '\n' << outcome;
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause)) << line;
  }

  Words search(const std::string& work) {
    return factor_lines(succeed("search " + work + " --device cpu --format csv"));
  }

  // The option for a command that calls the coordinator.
  [[nodiscard]] std::string remote() const { return " --coordinator " + address_; }

  // Replaces a running one with SIGKILL.
  void start_coordinator(const std::string& options = "") {
    coordinator_.reset();
    coordinator_ = start("coordinator --listen " + address_ + " " + options);
    coordinator_->wait_for_log("listening on");
  }

  std::unique_ptr<Process> start(const std::string& line) {
    return std::make_unique<Process>(directory_, words(line));
  }

  std::unique_ptr<Process> start_worker(const std::string& name, const std::string& options = "") {
    return start("worker --device cpu --threads 1 --name " + name + remote() + " " + options);
  }

  Words wait_for_job(const std::string& work) {
    return factor_lines(succeed("submit " + work + remote() + " --wait --format csv"));
  }

  std::string query(const std::string& statement, const std::string& database = "bydiv.db") {
    return sql(directory_, database, statement);
  }

  [[nodiscard]] bool eventually(const std::string& statement, const std::string& expected) {
    return wait_until([&] { return query(statement) == expected; });
  }

  TempDir directory_;
  std::string address_ = free_address();
  std::unique_ptr<Process> coordinator_;
};

}  // namespace bydiv::test
