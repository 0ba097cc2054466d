#include "cli/output/bench_output.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "cli/output/quantities.h"

namespace bydiv {
namespace {

// Four significant digits, and whole numbers in full.
std::string rounded_figure(double value) {
  return std::abs(value) >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

Cell figure_cell(double value) { return Cell(value).shown_as(rounded_figure(value)); }

Cell percent_cell(double share) {
  return Cell(share).shown_as(fmt::format("{:.1f}%", 100 * share));
}

size_t index_or_append(std::vector<std::string>& names, const std::string& name) {
  const auto index = static_cast<size_t>(std::ranges::find(names, name) - names.begin());
  if (index == names.size()) names.push_back(name);
  return index;
}

// A row for each variant, and a column for each metric.
void print_workload_table(Output& output, std::span<const Figure> figures) {
  std::vector<std::string> columns{"variant"}, variants;
  std::vector<std::vector<Cell>> rows;
  const auto put = [&](const std::string& variant, const std::string& column, Cell cell) {
    const size_t y = index_or_append(variants, variant), x = index_or_append(columns, column);
    if (y == rows.size()) rows.push_back({variant});
    rows[y].resize(columns.size());
    rows[y][x] = std::move(cell);
  };
  for (const Figure& figure : figures) {
    const std::string column = figure.metric == "rate" ? figure.unit
                               : figure.unit.empty()
                                   ? figure.metric
                                   : fmt::format("{} ({})", figure.metric, figure.unit);
    put(figure.variant, column, figure_cell(figure.value));
    if (figure.spread) put(figure.variant, "spread", percent_cell(*figure.spread));
  }
  output.table("figures", columns);
  for (std::vector<Cell>& row : rows) {
    row.resize(columns.size());
    output.row(row);
  }
}

void print_benchmark_text(const BenchmarkReport& report) {
  Output header(Format::kText);
  header.field("device", fmt::format("{} ({})", report.device_name, report.device_id));
  if (!report.driver.empty()) header.field("driver", report.driver);
  header.field("build", report.build);
  if (report.quick) header.field("note", "--quick runs are too short to show full speed");
  if (report.device_debug) header.field("warning", "built with nvcc -G; the timings mislead");
  header.finish();

  for (auto first = report.figures.begin(); first != report.figures.end();) {
    const auto belongs = [&](const auto& item) {
      return item.suite == first->suite && item.workload == first->workload;
    };
    const auto end = std::find_if_not(first, report.figures.end(), belongs);
    fmt::print("\n== {}: {} ==\n", first->suite, first->workload);
    Output output(Format::kText);
    print_workload_table(output, {first, end});
    for (const Conclusion& conclusion : report.conclusions) {
      if (belongs(conclusion)) output.field("result", conclusion.text);
    }
    output.finish();
    first = end;
  }
}

void print_benchmark_figures(Output& output, std::span<const BenchmarkReport> reports) {
  output.table("figures", {"suite", "workload", "variant", "metric", "value", "unit", "spread",
                           "device", "device_id", "driver", "build", "quick", "device_debug"});
  for (const BenchmarkReport& report : reports) {
    for (const Figure& figure : report.figures) {
      output.row({figure.suite, figure.workload, figure.variant, figure.metric, figure.value,
                  figure.unit, figure.spread, report.device_name, report.device_id, report.driver,
                  report.build, report.quick, report.device_debug});
    }
  }
}

void print_benchmark_conclusions(Output& output, std::span<const BenchmarkReport> reports) {
  output.table("conclusions", {"suite", "workload", "winner", "text", "device_id"});
  for (const BenchmarkReport& report : reports) {
    for (const auto& [suite, workload, text, winner] : report.conclusions) {
      output.row({suite, workload, winner.empty() ? Cell() : Cell(winner), text, report.device_id});
    }
  }
}

}  // namespace

void print_benchmarks(std::span<const BenchmarkReport> reports, Format format) {
  if (format == Format::kText) {
    for (const BenchmarkReport& report : reports) {
      if (&report != reports.data()) std::fputc('\n', stdout);
      print_benchmark_text(report);
    }
    return;
  }
  Output output(format);
  print_benchmark_figures(output, reports);
  print_benchmark_conclusions(output, reports);
  output.finish();
}

void print_comparison(std::span<const BenchmarkReport> reports, Format format) {
  using Rate = std::pair<const Figure*, const BenchmarkReport*>;
  using Race = std::tuple<bool, std::string_view, std::string_view, std::string_view>;
  std::map<Race, std::vector<Rate>> races;
  for (const BenchmarkReport& report : reports) {
    for (const Figure& figure : report.figures) {
      if (figure.metric != "rate") continue;
      races[{report.quick, figure.suite, figure.workload, figure.variant}].emplace_back(&figure,
                                                                                        &report);
    }
  }
  Output output(format);
  output.table("rates",
               {"suite", "workload", "variant", "rate", "unit", "share_of_best", "worker", "device",
                "run", "measured_at", "device_id"},
               "No benchmarks are stored.");
  for (auto& [race, rates] : races) {
    std::ranges::sort(rates, std::greater(), [](const Rate& rate) { return rate.first->value; });
    for (const auto& [figure, report] : rates) {
      output.row({figure->suite, figure->workload, figure->variant, figure_cell(figure->value),
                  figure->unit, percent_cell(figure->value / rates.front().first->value),
                  report->worker_name, report->device_name,
                  fmt::format("{}{}", report->quick ? "quick" : "full",
                              report->device_debug ? ", built with -G" : ""),
                  utc_words(report->measured_at), report->device_id});
    }
  }
  output.finish();
}

}  // namespace bydiv
