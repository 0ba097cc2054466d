#include "cli/options/device_options.h"

#include <absl/strings/str_join.h>
#include <spdlog/spdlog.h>

#include <future>
#include <optional>
#include <set>

#include "common/base/errors.h"
#include "common/math/numbers.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

// Device numbers can differ from nvidia-smi's, so this gives what both show.
std::string describe_card(const Device& gpu) {
  return fmt::format("GPU {}: {} ({}){}{}", gpu.ordinal, gpu.name, gpu.id,
                     gpu.bus.empty() ? "" : " on PCI bus ", gpu.bus);
}

std::string describe_cards(const std::vector<Device>& gpus) {
  return absl::StrJoin(gpus, "; ",
                       [](std::string* all, const Device& gpu) { *all += describe_card(gpu); });
}

// An item of the list is a number, or a UUID as `nvidia-smi -L` prints it, or the start of one.
bool is_gpu_name(std::string_view item) {
  const bool uuid = starts_ignoring_case(item, "GPU-") || starts_ignoring_case(item, "MIG-");
  return uuid ? item.size() > 4 && item.find_first_not_of("0123456789abcdefABCDEF-", 4) == item.npos
              : all_digits(item);
}

// Nothing for a UUID that is absent: a card that has failed may not be listed at all.
std::optional<int> find_gpu(std::string_view item, const std::vector<Device>& visible) {
  if (all_digits(item)) {
    const auto ordinal = static_cast<size_t>(parse_number(item, "--device", 1023));
    if (ordinal < visible.size()) return static_cast<int>(ordinal);
    throw DeviceError(fmt::format("there is no GPU {}: those visible are numbered 0 to {}. {}",
                                  ordinal, visible.size() - 1, describe_cards(visible)));
  }
  std::optional<int> found;
  for (const Device& gpu : visible) {
    if (!starts_ignoring_case(gpu.id, item)) continue;
    if (found) {
      throw InputError(fmt::format("--device {} fits more than one GPU; give more of the UUID. {}",
                                   item, describe_cards(visible)));
    }
    found = gpu.ordinal;
  }
  return found;
}

// "50" or "50%".
int read_percentage(const Arguments& arguments, std::string_view name) {
  std::string_view text = arguments.text(name);
  if (text.ends_with('%')) text.remove_suffix(1);
  const auto percent = static_cast<int>(parse_number(text, name, 100));
  if (percent == 0) throw InputError(fmt::format("{} must be 1 to 100", name));
  return percent;
}

std::unique_ptr<SearchEngine> open_cpu(const EngineOptions& options) {
  std::unique_ptr<SearchEngine> engine = make_cpu_engine(options);
  spdlog::info("using {}", engine->device().name);
  if (options.gpu_load < 100) spdlog::warn("--gpu-load does not slow the CPU; --threads does");
  return engine;
}

}  // namespace

Options device_options() {
  return {
      {"--device", "auto|cpu|gpu|0,2",
       "auto takes every visible GPU, else the CPU; a list holds numbers or UUIDs", "auto"},
      {"--threads", "N", "Threads of the CPU engine (default: every core)"},
      {.name = "--arithmetic",
       .help = "auto takes the one that times faster on the device",
       .fallback = "auto",
       .choices = {"auto", "fp64", "integer"}},
      {"--gpu-load", "PERCENT", "Keep each GPU busy for only this share of the time, 1 to 100",
       "100"},
  };
}

DeviceChoice choose_devices(const Arguments& arguments) {
  EngineOptions options;
  if (arguments.given("--threads")) {
    options.threads = static_cast<int>(arguments.number("--threads", 1, 4096));
  }
  if (arguments.text("--arithmetic") == "fp64") options.arithmetic = Arithmetic::kFp64;
  if (arguments.text("--arithmetic") == "integer") options.arithmetic = Arithmetic::kInteger;
  options.gpu_load = read_percentage(arguments, "--gpu-load");
  const std::string& wanted = arguments.text("--device");
  if (wanted == "cpu") return {{}, options};
  return {select_gpus(wanted, survey_gpus), options, wanted == "auto"};
}

std::vector<Device> select_gpus(std::string_view wanted, const std::function<GpuSurvey()>& survey) {
  const bool all = wanted == "auto" || wanted == "gpu";
  const std::vector<std::string_view> items = split_list(wanted);
  if (!all && !std::ranges::all_of(items, is_gpu_name)) {
    throw InputError(
        fmt::format("--device '{}' is not auto, cpu, gpu or a list of GPUs such as 0,2 or "
                    "GPU-5f3c9a1e, by the UUIDs that 'nvidia-smi -L' prints",
                    excerpt(wanted)));
  }
  const GpuSurvey visible = survey();
  if (visible.gpus.empty()) {
    if (wanted != "auto") {
      throw DeviceError(fmt::format("--device {} needs a GPU: {}", wanted, visible.why_none));
    }
    spdlog::info("no GPU, so the CPU does the work: {}", visible.why_none);
  }
  if (all) return visible.gpus;

  std::set<int> ordinals;
  for (const std::string_view item : items) {
    if (const std::optional<int> ordinal = find_gpu(item, visible.gpus)) {
      ordinals.insert(*ordinal);
    } else {
      spdlog::warn("no visible GPU has the UUID {}", item);
    }
  }
  if (ordinals.empty()) {
    throw DeviceError(fmt::format("--device {} names none of the visible GPUs. {}", wanted,
                                  describe_cards(visible.gpus)));
  }
  std::vector<Device> gpus;
  for (const Device& gpu : visible.gpus) {
    if (ordinals.contains(gpu.ordinal)) {
      gpus.push_back(gpu);
    } else {
      spdlog::info("--device leaves out {}", describe_card(gpu));
    }
  }
  return gpus;
}

std::vector<std::unique_ptr<SearchEngine>> open_engines(const DeviceChoice& choice) {
  return open_engines_with(choice, make_gpu_engine);
}

std::vector<std::unique_ptr<SearchEngine>> open_engines_with(
    const DeviceChoice& choice, const std::function<decltype(make_gpu_engine)>& open_gpu) {
  // All at once, since each GPU takes some tenths of a second to start.
  std::vector<std::future<std::unique_ptr<SearchEngine>>> opening;
  opening.reserve(choice.gpus.size());
  for (const Device& gpu : choice.gpus) {
    opening.push_back(std::async(std::launch::async, open_gpu, gpu.ordinal, choice.options));
  }
  std::vector<std::unique_ptr<SearchEngine>> engines;
  for (size_t i = 0; i < opening.size(); ++i) {
    try {
      engines.push_back(opening[i].get());
      spdlog::info("using {}", describe_card(choice.gpus[i]));
    } catch (const DeviceError& error) {
      spdlog::error("cannot use {}: {}", describe_card(choice.gpus[i]), error.what());
    }
  }
  if (!engines.empty()) return engines;
  if (!choice.gpus.empty()) {
    if (!choice.cpu_will_do) throw DeviceError("none of the chosen GPUs can be used");
    spdlog::warn("no GPU can be used, so the CPU does the work");
  }
  engines.push_back(open_cpu(choice.options));
  return engines;
}

}  // namespace bydiv
