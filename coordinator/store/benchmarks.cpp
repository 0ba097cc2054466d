#include "coordinator/store/benchmarks.h"

#include <map>

namespace bydiv {
namespace {

i64 replace_benchmark(Connection& db, const BenchmarkReport& report, const std::string& suite) {
  if (const auto earlier =
          db.find<i64>("SELECT id FROM benchmark WHERE device_uuid = ? AND suite = ? AND quick = ?",
                       report.device_id, suite, report.quick)) {
    db.run("DELETE FROM benchmark_figure WHERE benchmark_id = ?", *earlier);
    db.run("DELETE FROM benchmark WHERE id = ?", *earlier);
  }
  db.run(
      "INSERT INTO benchmark (device_uuid, suite, quick, worker, device, driver, build, "
      "device_debug, measured_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
      report.device_id, suite, report.quick, report.worker_name, report.device_name, report.driver,
      report.build, report.device_debug, report.measured_at);
  return db.last_inserted_id();
}

std::vector<Figure> benchmark_figures(Connection& db, u64 id, const std::string& suite) {
  std::vector<Figure> figures;
  Query rows = db.query(
      "SELECT workload, variant, metric, unit, value, spread FROM benchmark_figure "
      "WHERE benchmark_id = ? ORDER BY position",
      id);
  while (rows.next()) {
    Figure& figure = figures.emplace_back();
    figure.suite = suite;
    rows.read(figure.workload, figure.variant, figure.metric, figure.unit, figure.value,
              figure.spread);
  }
  return figures;
}

}  // namespace

void store_benchmark(Connection& db, const BenchmarkReport& report) {
  std::map<std::string, i64> ids;
  int position = 0;
  for (const Figure& figure : report.figures) {
    if (!ids.contains(figure.suite))
      ids[figure.suite] = replace_benchmark(db, report, figure.suite);
    db.run("INSERT INTO benchmark_figure VALUES (?, ?, ?, ?, ?, ?, ?, ?)", ids[figure.suite],
           position++, figure.workload, figure.variant, figure.metric, figure.unit, figure.value,
           figure.spread);
  }
}

std::vector<BenchmarkReport> list_benchmarks(Connection& db, u64& cursor) {
  std::vector<BenchmarkReport> reports;
  // A report can reach 1 MB, so twelve always fit a message.
  Query rows = db.query(
      "SELECT id, suite, device_uuid, quick, worker, device, driver, build, "
      "device_debug, measured_at FROM benchmark WHERE id > ? ORDER BY id LIMIT 12",
      cursor);
  while (rows.next()) {
    BenchmarkReport& report = reports.emplace_back();
    std::string suite;
    rows.read(cursor, suite, report.device_id, report.quick, report.worker_name, report.device_name,
              report.driver, report.build, report.device_debug, report.measured_at);
    report.figures = benchmark_figures(db, cursor, suite);
  }
  return reports;
}

}  // namespace bydiv
