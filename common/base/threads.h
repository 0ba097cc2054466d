#pragma once

#include <sched.h>

#include <future>
#include <vector>

namespace bydiv {

// The cores that this process may run on.
inline int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// Runs work(0) to work(count - 1) side by side, the first on this thread, and passes on an
// exception.
template <class Work>
void on_threads(int count, const Work& work) {
  std::vector<std::future<void>> others;
  for (int i = 1; i < count; ++i) others.push_back(std::async(std::launch::async, work, i));
  work(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace bydiv
