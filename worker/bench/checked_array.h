// An array in a processor's memory. Long inputs repeat a short pattern, so that every element of a
// long output can be checked against a short reference, in little host memory.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "worker/bench/suite.h"

namespace bydiv::bench {

template <class T>
class Array {
 public:
  Array(const Suite& suite, size_t length)
      : suite_(suite), length_(length), memory_(suite.processor().allocate(length * sizeof(T))) {}

  Array(const Suite& suite, const std::vector<T>& values) : Array(suite, values.size(), values) {}

  Array(const Suite& suite, size_t length, const std::vector<T>& pattern) : Array(suite, length) {
    size_t filled = std::min(length, pattern.size());
    suite.processor().write(get(), pattern.data(), filled * sizeof(T));
    for (; filled < length; filled *= 2) {
      suite.processor().copy(get() + filled, get(), std::min(filled, length - filled) * sizeof(T),
                             1);
    }
  }

  [[nodiscard]] T* get() const { return static_cast<T*>(memory_.get()); }

  // Fills the array with a byte that no result has, so that expect() notices an element that a
  // kernel left unwritten.
  void poison() const { suite_.processor().fill(get(), kPoison, length_ * sizeof(T)); }

  [[nodiscard]] std::vector<T> read(size_t count) const {
    std::vector<T> values(count);
    suite_.processor().read(values.data(), get(), count * sizeof(T));
    return values;
  }

  // Fails the run unless the first `count` elements repeat `pattern` and the rest are still poison.
  void expect(std::string_view variant, const std::vector<T>& pattern, size_t count) const {
    T poison;
    std::fill_n(reinterpret_cast<u8*>(&poison), sizeof poison, kPoison);
    std::vector<T> chunk(std::min(length_, (size_t{4} << 20) / sizeof(T)));
    size_t phase = 0;
    for (size_t first = 0; first < length_; first += chunk.size()) {
      const size_t size = std::min(chunk.size(), length_ - first);
      suite_.processor().read(chunk.data(), get() + first, size * sizeof(T));
      for (size_t i = 0; i < size; ++i) {
        if (!(chunk[i] == (first + i < count ? pattern[phase] : poison))) {
          suite_.fail(variant,
                      fmt::format("element {} of {} differs from the reference", first + i, count));
        }
        if (++phase == pattern.size()) phase = 0;
      }
    }
  }

  void expect(std::string_view variant, const std::vector<T>& pattern) const {
    expect(variant, pattern, length_);
  }

  // Runs a kernel that writes this whole array, checks it, and returns it ready for timing.
  [[nodiscard]] Contender verified(std::string variant, const auxiliary::Kernel& kernel,
                                   const std::vector<T>& pattern) const {
    poison();
    suite_.processor().run(kernel, 1);
    expect(variant, pattern);
    return suite_.contender(std::move(variant), kernel);
  }

 private:
  static constexpr u8 kPoison = 0xA5;

  const Suite& suite_;
  size_t length_;
  std::shared_ptr<void> memory_;
};

}  // namespace bydiv::bench
