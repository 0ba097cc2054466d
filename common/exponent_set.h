// Long lists of exponents, packed to a byte or two each.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "common/math/integers.h"

namespace bydiv {

// Strictly ascending numbers as the varints of their gaps, and back. Databases store these bytes.
// Unpacking throws std::runtime_error if they are damaged.
[[nodiscard]] std::string pack_ascending(std::span<const u64> ascending);
[[nodiscard]] std::vector<u64> unpack_ascending(std::string_view bytes);

// Distinct exponents in ascending order, kept in packed parts.
class ExponentSet {
 public:
  class Builder;

  // About 100 KB packed, and enough for a GPU's unit where each exponent has few k.
  static constexpr size_t kPartSize = 65'536;

  explicit ExponentSet(size_t part_size) : part_size_(part_size) {}
  ExponentSet() = default;

  // Throws InputError unless the exponents are above 0, and ascend from those already there.
  void append(std::span<const u64> exponents);

  [[nodiscard]] u64 size() const { return size_; }
  // From the smallest to the largest; {0, 0} if there is none.
  [[nodiscard]] Interval<u64> span() const { return span_; }

  // Calls visit(part) in ascending order. Every part but the last is full.
  void for_each_part(const std::function<void(std::vector<u64>)>& visit) const;

  // Takes eight bytes an exponent.
  [[nodiscard]] std::vector<u64> to_vector() const;

 private:
  size_t part_size_ = kPartSize;
  u64 size_ = 0;
  Interval<u64> span_{0, 0};
  std::deque<std::string> full_parts_;
  std::vector<u64> last_part_;
};

// Takes exponents in any order and with repeats.
class ExponentSet::Builder {
 public:
  // Sorts `batch` exponents at a time; the default takes 32 MB.
  explicit Builder(size_t batch = size_t{1} << 22, size_t part_size = kPartSize)
      : batch_(batch), part_size_(part_size) {}

  void add(u64 exponent);
  [[nodiscard]] ExponentSet finish() &&;

 private:
  void close_run();

  size_t batch_;
  size_t part_size_;
  std::vector<u64> unsorted_;
  std::deque<ExponentSet> runs_;  // each is one batch, or several that followed each other in order
};

}  // namespace bydiv
