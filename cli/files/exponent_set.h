#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "common/integers.h"

namespace bydiv {

// Distinct exponents in ascending order, kept as the gaps between them: a byte or two each where
// they are as dense as the lists of a sweep.
class ExponentSet {
 public:
  class Builder;

  [[nodiscard]] u64 size() const { return size_; }

  // From the smallest to the largest. Requires size() > 0.
  [[nodiscard]] Interval<u64> span() const;

  // Gives all exponents, ascending, in lists of 1 to `most`.
  void for_each_list(size_t most, const std::function<void(std::vector<u64>)>& take) const;

  // Eight bytes an exponent.
  [[nodiscard]] std::vector<u64> to_vector() const;

 private:
  void append(u64 exponent);  // ignored unless it is above all others

  std::deque<u8> gaps_;  // seven bits a byte, low bits first; the top bit says that more follow
  u64 last_ = 0;
  u64 size_ = 0;
};

// Takes exponents above 0, in any order and with repeats.
class ExponentSet::Builder {
 public:
  // Sorts `batch` exponents at a time; the default takes 32 MB.
  explicit Builder(size_t batch = size_t{1} << 22) : batch_(batch) {}

  void add(u64 exponent);
  [[nodiscard]] ExponentSet finish() &&;

 private:
  void close_run();

  size_t batch_;
  std::vector<u64> unsorted_;
  std::deque<ExponentSet> runs_;
};

}  // namespace bydiv
