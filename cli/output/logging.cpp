#include "cli/output/logging.h"

#include <fmt/chrono.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <mutex>

#include "formats/text/escape.h"

namespace bydiv {
namespace {

// Writes log lines above the status line.
class StderrSink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  void use_json(bool json) { json_ = json; }
  [[nodiscard]] bool json() const { return json_; }

  void show_status(std::string line) {
    const std::lock_guard lock(mutex_);
    const std::string erase = erase_status();
    status_ = std::move(line);
    std::fputs((erase + status_).c_str(), stderr);
  }

 private:
  [[nodiscard]] std::string erase_status() const { return status_.empty() ? "" : "\r\x1b[K"; }

  [[nodiscard]] std::string render(const spdlog::details::log_msg& message) const {
    const std::string_view text(message.payload.data(), message.payload.size());
    const auto level = spdlog::level::to_string_view(message.level);
    const std::time_t seconds = std::chrono::system_clock::to_time_t(message.time);
    const auto milliseconds = message.time.time_since_epoch() / std::chrono::milliseconds(1) % 1000;
    if (json_) {
      return fmt::format(R"({{"time":"{:%FT%T}.{:03}Z","level":"{}","message":{}}})",
                         fmt::gmtime(seconds), milliseconds, level, json_text(text));
    }
    return fmt::format("[{:%F %T}.{:03}] [{}] {}", fmt::localtime(seconds), milliseconds, level,
                       terminal_text(text));
  }

  void sink_it_(const spdlog::details::log_msg& message) override {
    std::fputs((erase_status() + render(message) + '\n' + status_).c_str(), stderr);
  }

  void flush_() override {}  // stderr has no buffer

  std::atomic<bool> json_ = false;
  std::string status_;
};

const std::shared_ptr<StderrSink>& stderr_sink() {
  static const auto sink = std::make_shared<StderrSink>();
  return sink;
}

}  // namespace

Options logging_options() {
  return {
      {.name = "--log-level",
       .help = "The least that is logged to stderr",
       .fallback = "info",
       .choices = {"debug", "info", "warning", "error"}},
      {.name = "--log-format",
       .help = "Log lines as text, or one JSON object each",
       .fallback = "text",
       .choices = {"text", "json"}},
  };
}

void start_logging() {
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("bydiv", stderr_sink()));
}

void configure_logging(const Arguments& arguments) {
  spdlog::set_level(spdlog::level::from_str(arguments.text("--log-level")));
  stderr_sink()->use_json(arguments.text("--log-format") == "json");
}

int status_line_width() {
  const char* const terminal = std::getenv("TERM");
  winsize size{};
  if (stderr_sink()->json() || !spdlog::should_log(spdlog::level::info) ||
      (terminal != nullptr && std::string_view(terminal) == "dumb") ||
      ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) {
    return 0;
  }
  return (size.ws_col == 0 ? 80 : size.ws_col) - 1;  // the last column would wrap
}

void show_status_line(std::string line) { stderr_sink()->show_status(std::move(line)); }

}  // namespace bydiv
