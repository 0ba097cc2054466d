#include "cli/output/progress.h"

#include <spdlog/spdlog.h>

#include <cmath>

#include "cli/output/logging.h"
#include "cli/output/quantities.h"

namespace bydiv {
namespace {

std::string progress_words(const Progress& progress) {
  std::string words = percent_words(progress.done);
  if (!progress.rate.empty()) words += ", " + progress.rate;
  words += progress.seconds_left ? ", " + duration_words(*progress.seconds_left) + " left"
                                 : ", waiting for a device";
  if (progress.factors > 0) words += fmt::format(", {} found", progress.factors);
  return words;
}

}  // namespace

std::string percent_words(double share) {
  return fmt::format("{:.1f}%", std::floor(share * 1000) / 10);
}

std::string progress_bar(const Progress& progress, int width) {
  const std::string words = progress_words(progress);
  const int cells = std::min(width - static_cast<int>(words.size()) - 3, 40);
  if (cells < 5) return words.substr(0, width);
  const std::string filled(static_cast<size_t>(progress.done * (cells - 1)), '=');
  return fmt::format("[{:<{}}] {}", filled + '>', cells, words);
}

ProgressDisplay::~ProgressDisplay() { show_status_line(""); }

Seconds ProgressDisplay::interval() const {
  return std::chrono::milliseconds(status_line_width() > 0 ? 500 : 2500);
}

void ProgressDisplay::show(const Progress& progress) {
  using std::chrono::seconds;
  if (const int width = status_line_width(); width > 0) {
    show_status_line(progress_bar(progress, width));
    return;
  }
  const auto now = std::chrono::steady_clock::now();
  const auto gap = std::chrono::duration_cast<seconds>(now - start_) / 10;
  if (now - last_line_ < std::clamp(gap, seconds(5), seconds(60))) return;
  last_line_ = now;
  spdlog::info("{}", progress_words(progress));
}

}  // namespace bydiv
