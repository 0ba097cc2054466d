#pragma once

#include <optional>
#include <string>

#include "common/base/time.h"
#include "common/math/integers.h"

namespace bydiv {

struct Progress {
  double done = 0;   // from 0 to 1
  std::string rate;  // empty while no device is at work
  std::optional<double> seconds_left;
  u64 factors = 0;
};

// "52.1%" for 0.5219. It rounds down, since 100% would promise the end.
[[nodiscard]] std::string percent_words(double share);

// "[=====>    ] 52.1%, 313 G k/s, ...", at most `width` long. The bar takes what the words leave.
[[nodiscard]] std::string progress_bar(const Progress& progress, int width);

// A bar below the log on a terminal; elsewhere log lines, at first every 5 s and later every
// minute.
class ProgressDisplay {
 public:
  ProgressDisplay() = default;
  ~ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

  // How often show() is worth calling.
  [[nodiscard]] Seconds interval() const;
  void show(const Progress& progress);

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point last_line_ = start_;
};

}  // namespace bydiv
