// What `bydiv bench` measured on one device, as it is printed, sent and stored.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace bydiv {

struct Figure {
  std::string suite;
  std::string workload;  // the variants of one workload do the same job, and can be compared
  std::string variant;
  std::string metric;  // such as "rate" or "max_error"
  std::string unit;
  double value = 0;
  // For a timing: the interquartile range of its samples, as a fraction of their median.
  std::optional<double> spread = {};

  friend bool operator==(const Figure&, const Figure&) = default;
};

// A sentence about a workload's figures.
struct Conclusion {
  std::string suite;
  std::string workload;
  std::string text;
  std::string winner = {};  // the fastest variant, unless its lead is noise

  friend bool operator==(const Conclusion&, const Conclusion&) = default;
};

struct BenchmarkReport {
  std::string device_id;
  std::string device_name;
  std::string driver;  // empty for the CPU
  std::string build;   // version, compilers and their flags
  bool quick = false;
  bool device_debug = false;  // built with nvcc -G: the timings say nothing about a normal build
  double measured_at = 0;     // Unix seconds
  std::string worker_name = {};
  std::vector<Figure> figures = {};
  std::vector<Conclusion> conclusions = {};

  friend bool operator==(const BenchmarkReport&, const BenchmarkReport&) = default;
};

}  // namespace bydiv
