#include "common/exponent_set.h"

#include <google/protobuf/io/coded_stream.h>

#include <array>
#include <queue>
#include <utility>

#include "common/base/errors.h"

namespace bydiv {
namespace {

using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

}  // namespace

std::string pack_ascending(std::span<const u64> ascending) {
  std::string bytes;
  std::array<u8, 10> varint{};
  u64 previous = 0;
  for (const u64 value : ascending) {
    const u64 gap = value - std::exchange(previous, value);
    bytes.append(varint.data(), CodedOutputStream::WriteVarint64ToArray(gap, varint.data()));
  }
  bytes.shrink_to_fit();
  return bytes;
}

std::vector<u64> unpack_ascending(std::string_view bytes) {
  std::vector<u64> list;
  if (bytes.empty()) return list;
  CodedInputStream in(reinterpret_cast<const u8*>(bytes.data()), static_cast<int>(bytes.size()));
  for (u64 value = 0, gap = 0; in.CurrentPosition() < std::ssize(bytes);) {
    if (!in.ReadVarint64(&gap)) throw std::runtime_error("a stored list is damaged");
    list.push_back(value += gap);
  }
  return list;
}

void ExponentSet::append(std::span<const u64> exponents) {
  for (const u64 exponent : exponents) {
    if (exponent <= span_.last) throw InputError("listed exponents must ascend, without repeats");
    span_ = {size_++ == 0 ? exponent : span_.first, exponent};
    if (last_part_.size() == part_size_) {
      full_parts_.push_back(pack_ascending(std::exchange(last_part_, {})));
    }
    last_part_.push_back(exponent);
  }
}

void ExponentSet::for_each_part(const std::function<void(std::vector<u64>)>& visit) const {
  for (const std::string& part : full_parts_) visit(unpack_ascending(part));
  if (!last_part_.empty()) visit(last_part_);
}

std::vector<u64> ExponentSet::to_vector() const {
  std::vector<u64> all;
  all.reserve(size_);
  for_each_part([&](std::vector<u64> part) { all.insert(all.end(), part.begin(), part.end()); });
  return all;
}

void ExponentSet::Builder::add(u64 exponent) {
  unsorted_.push_back(exponent);
  if (unsorted_.size() == batch_) close_run();
}

void ExponentSet::Builder::close_run() {
  if (unsorted_.empty()) return;
  if (!std::ranges::is_sorted(unsorted_)) std::ranges::sort(unsorted_);
  if (runs_.empty() || unsorted_.front() <= runs_.back().span_.last) runs_.emplace_back(part_size_);
  runs_.back().append({unsorted_.begin(), std::unique(unsorted_.begin(), unsorted_.end())});
  unsorted_.clear();
}

// Merges the runs. Each gives up its parts one by one, so that input and output are never both
// held in full.
ExponentSet ExponentSet::Builder::finish() && {
  close_run();
  if (runs_.size() == 1) return std::move(runs_.front());

  std::vector<std::vector<u64>> open(runs_.size());  // what is left of each run's part, descending
  using Head = std::pair<u64, size_t>;               // a run's smallest exponent, and the run
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  const auto advance = [&](size_t run) {
    if (open[run].empty()) {
      auto& parts = runs_[run].full_parts_;
      open[run] =
          parts.empty() ? std::exchange(runs_[run].last_part_, {}) : unpack_ascending(parts[0]);
      if (!parts.empty()) parts.pop_front();
      std::ranges::reverse(open[run]);
    }
    if (open[run].empty()) return;
    heads.emplace(open[run].back(), run);
    open[run].pop_back();
  };
  for (size_t run = 0; run < runs_.size(); ++run) advance(run);
  ExponentSet merged(part_size_);
  while (!heads.empty()) {
    const auto [exponent, run] = heads.top();
    heads.pop();
    if (exponent > merged.span_.last) merged.append({&exponent, 1});
    advance(run);
  }
  return merged;
}

}  // namespace bydiv
