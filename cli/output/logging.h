// spdlog's default logger, on stderr. Messages may hold users' text: it is escaped here.
#pragma once

#include <string>

#include "cli/options/command.h"

namespace bydiv {

[[nodiscard]] Options logging_options();

void start_logging();
void configure_logging(const Arguments& arguments);

// The columns free for a status line; 0 unless plain logs are going to a terminal.
[[nodiscard]] int status_line_width();

// Keeps `line` below the log, in place of the last one. An empty line removes it.
void show_status_line(std::string line);

}  // namespace bydiv
