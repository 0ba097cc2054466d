#include "proto/convert_benchmark.h"

#include <fmt/core.h>

#include <cmath>

#include "common/base/errors.h"
#include "common/limits.h"
#include "proto/bydiv/v1/benchmark.pb.h"

namespace bydiv {
namespace {

const std::string& benchmark_text(const std::string& text, size_t limit = kMaxNameBytes) {
  if (text.size() > limit || std::ranges::any_of(text, [](u8 c) { return c < ' ' || c == 0x7f; })) {
    throw InputError(
        fmt::format("a benchmark's text passes {} bytes or holds a control code", limit));
  }
  return text;
}

double benchmark_number(double value) {
  if (!std::isfinite(value)) throw InputError("a benchmark's number is not finite");
  return value;
}

}  // namespace

void to_proto(const BenchmarkReport& report, v1::Benchmark* out) {
  out->set_worker_name(report.worker_name);
  out->set_device_id(report.device_id);
  out->set_device_name(report.device_name);
  out->set_driver(report.driver);
  out->set_build(report.build);
  out->set_quick(report.quick);
  out->set_device_debug(report.device_debug);
  out->set_measured_at(report.measured_at);
  for (const Figure& figure : report.figures) {
    v1::Benchmark::Figure& message = *out->add_figures();
    message.set_suite(figure.suite);
    message.set_workload(figure.workload);
    message.set_variant(figure.variant);
    message.set_metric(figure.metric);
    message.set_unit(figure.unit);
    message.set_value(figure.value);
    if (figure.spread) message.set_spread(*figure.spread);
  }
}

BenchmarkReport from_proto(const v1::Benchmark& message) {
  if (message.device_id().empty()) throw InputError("a benchmark names no device");
  if (static_cast<size_t>(message.figures_size()) > kMaxItemsPerMessage) {
    throw InputError(fmt::format("a benchmark has more than {} figures", kMaxItemsPerMessage));
  }
  BenchmarkReport report{.device_id = benchmark_text(message.device_id()),
                         .device_name = benchmark_text(message.device_name()),
                         .driver = benchmark_text(message.driver()),
                         .build = benchmark_text(message.build(), 10 * kMaxNameBytes),
                         .quick = message.quick(),
                         .device_debug = message.device_debug(),
                         .measured_at = benchmark_number(message.measured_at()),
                         .worker_name = benchmark_text(message.worker_name())};
  for (const v1::Benchmark::Figure& figure : message.figures()) {
    report.figures.push_back({benchmark_text(figure.suite()), benchmark_text(figure.workload()),
                              benchmark_text(figure.variant()), benchmark_text(figure.metric()),
                              benchmark_text(figure.unit()), benchmark_number(figure.value())});
    if (figure.has_spread()) report.figures.back().spread = benchmark_number(figure.spread());
  }
  return report;
}

}  // namespace bydiv
