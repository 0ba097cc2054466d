#include "cli/files/exponent_set.h"

#include <queue>
#include <utility>

namespace bydiv {
namespace {

template <class NextByte>
u64 read_gap(NextByte next_byte) {
  u64 gap = 0;
  for (int shift = 0;; shift += 7) {
    const u64 byte = next_byte();
    gap |= (byte & 0x7f) << shift;
    if (byte < 0x80) return gap;
  }
}

// Frees the memory as it goes, so that a merge never holds its input and its output in full.
u64 pop_gap(std::deque<u8>& gaps) {
  return read_gap([&] {
    const u8 byte = gaps.front();
    gaps.pop_front();
    return byte;
  });
}

}  // namespace

void ExponentSet::append(u64 exponent) {
  if (exponent <= last_) return;
  u64 gap = exponent - last_;
  for (; gap >= 0x80; gap >>= 7) gaps_.push_back(static_cast<u8>(gap | 0x80));
  gaps_.push_back(static_cast<u8>(gap));
  last_ = exponent;
  ++size_;
}

Interval<u64> ExponentSet::span() const {
  auto byte = gaps_.begin();
  return {read_gap([&] { return *byte++; }), last_};
}

void ExponentSet::for_each_list(size_t most,
                                const std::function<void(std::vector<u64>)>& take) const {
  auto byte = gaps_.begin();
  u64 exponent = 0;
  for (u64 left = size_; left > 0;) {
    std::vector<u64> list(std::min<u64>(left, most));
    for (u64& entry : list) entry = exponent += read_gap([&] { return *byte++; });
    left -= list.size();
    take(std::move(list));
  }
}

std::vector<u64> ExponentSet::to_vector() const {
  std::vector<u64> all;
  for_each_list(size_, [&](std::vector<u64> list) { all = std::move(list); });
  return all;
}

void ExponentSet::Builder::add(u64 exponent) {
  unsorted_.push_back(exponent);
  if (unsorted_.size() == batch_) close_run();
}

void ExponentSet::Builder::close_run() {
  if (unsorted_.empty()) return;
  if (!std::ranges::is_sorted(unsorted_)) std::ranges::sort(unsorted_);
  // A file in ascending order stays one run.
  if (runs_.empty() || unsorted_.front() < runs_.back().last_) runs_.emplace_back();
  for (const u64 exponent : unsorted_) runs_.back().append(exponent);
  unsorted_.clear();
}

ExponentSet ExponentSet::Builder::finish() && {
  close_run();
  if (runs_.size() == 1) return std::move(runs_.front());

  using Head = std::pair<u64, std::deque<u8>*>;  // a run's smallest exponent, and its other gaps
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  for (ExponentSet& run : runs_) heads.emplace(pop_gap(run.gaps_), &run.gaps_);
  ExponentSet merged;
  while (!heads.empty()) {
    const auto [exponent, gaps] = heads.top();
    heads.pop();
    merged.append(exponent);
    if (!gaps->empty()) heads.emplace(exponent + pop_gap(*gaps), gaps);
  }
  return merged;
}

}  // namespace bydiv
