#include "cli/options/device_options.h"

#include <spdlog/spdlog.h>

#include <future>
#include <set>

#include "common/base/errors.h"
#include "common/math/numbers.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

std::set<size_t> parse_ordinals(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789, ") != std::string_view::npos) {
    throw InputError(
        fmt::format("--device '{}' is not auto, cpu, gpu or a list of GPUs such as 0,2", text));
  }
  std::set<size_t> ordinals;
  for (const std::string_view item : split_list(text)) {
    ordinals.insert(static_cast<size_t>(parse_number(item, "--device", 1023)));
  }
  return ordinals;
}

std::vector<Device> select_gpus(const std::string& wanted) {
  if (wanted == "cpu") return {};
  const bool all = wanted == "auto" || wanted == "gpu";
  const std::set<size_t> ordinals = all ? std::set<size_t>() : parse_ordinals(wanted);
  const GpuSurvey survey = survey_gpus();
  if (survey.gpus.empty()) {
    if (wanted != "auto") {
      throw DeviceError(fmt::format("--device {} needs a GPU: {}", wanted, survey.why_none));
    }
    spdlog::info("no GPU, so the CPU does the work: {}", survey.why_none);
  }
  if (all) return survey.gpus;
  std::vector<Device> gpus;
  for (const size_t ordinal : ordinals) {
    if (ordinal >= survey.gpus.size()) {
      throw DeviceError(fmt::format("there is no GPU {}: those visible are numbered 0 to {}",
                                    ordinal, survey.gpus.size() - 1));
    }
    gpus.push_back(survey.gpus[ordinal]);
  }
  return gpus;
}

}  // namespace

Options device_options() {
  return {
      {"--device", "auto|cpu|gpu|0,2", "auto takes every visible GPU, else the CPU", "auto"},
      {"--threads", "N", "Threads of the CPU engine (default: every core)"},
      {.name = "--arithmetic",
       .help = "auto takes the one that times faster on the device",
       .fallback = "auto",
       .choices = {"auto", "fp64", "integer"}},
  };
}

DeviceChoice choose_devices(const Arguments& arguments) {
  EngineOptions options;
  if (arguments.given("--threads")) {
    options.threads = static_cast<int>(arguments.number("--threads", 1, 4096));
  }
  if (arguments.text("--arithmetic") == "fp64") options.arithmetic = Arithmetic::kFp64;
  if (arguments.text("--arithmetic") == "integer") options.arithmetic = Arithmetic::kInteger;
  return {select_gpus(arguments.text("--device")), options};
}

std::vector<std::unique_ptr<SearchEngine>> open_engines(const DeviceChoice& choice) {
  std::vector<std::unique_ptr<SearchEngine>> engines;
  if (choice.gpus.empty()) {
    engines.push_back(make_cpu_engine(choice.options));
    spdlog::info("using {}", engines.back()->device().name);
  }
  // Each GPU takes some tenths of a second to start.
  std::vector<std::future<std::unique_ptr<SearchEngine>>> opening;
  opening.reserve(choice.gpus.size());
  for (const Device& gpu : choice.gpus) {
    spdlog::info("using GPU {}: {} ({})", gpu.ordinal, gpu.name, gpu.id);
    opening.push_back(std::async(std::launch::async, make_gpu_engine, gpu.ordinal, choice.options));
  }
  for (auto& engine : opening) engines.push_back(engine.get());
  return engines;
}

}  // namespace bydiv
