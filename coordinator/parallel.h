#pragma once

#include <algorithm>
#include <future>
#include <span>
#include <thread>
#include <vector>

#include "common/verifier.h"

namespace bydiv {

// check(hit) for each hit, in order. Long lists are shared among up to eight threads.
template <class Check>
[[nodiscard]] std::vector<Verdict> check_all(std::span<const Hit> hits, const Check& check) {
  constexpr size_t kHitsWorthAThread = 4096;
  static const size_t cores = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  const size_t parts = std::clamp<size_t>(hits.size() / kHitsWorthAThread, 1, cores);
  std::vector<Verdict> verdicts(hits.size());
  const auto run_part = [&](size_t part) {
    for (size_t i = hits.size() * part / parts; i < hits.size() * (part + 1) / parts; ++i) {
      verdicts[i] = check(hits[i]);
    }
  };
  std::vector<std::future<void>> others;
  others.reserve(parts - 1);
  for (size_t part = 1; part < parts; ++part) {
    others.push_back(std::async(std::launch::async, run_part, part));
  }
  run_part(0);
  for (auto& other : others) other.get();
  return verdicts;
}

}  // namespace bydiv
