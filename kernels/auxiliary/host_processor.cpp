#include <chrono>
#include <cstring>

#include "kernels/auxiliary/processor.h"

namespace bydiv::auxiliary {
namespace {

template <class Work>
double time_on_host(int repeats, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < repeats; ++i) {
    work();
    asm volatile("" ::: "memory");  // keeps the compiler from dropping repeats
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / repeats;
}

class HostProcessor final : public Processor {
 public:
  [[nodiscard]] Traits traits() const override { return {}; }

  std::shared_ptr<void> allocate(size_t bytes) override {
    static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= alignof(Float4));
    return {operator new(bytes), [](void* memory) { operator delete(memory); }};
  }

  void fill(void* to, u8 byte, size_t bytes) override { std::memset(to, byte, bytes); }
  void write(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  void read(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }

  double copy(void* to, const void* from, size_t bytes, int repeats) override {
    return time_on_host(repeats, [&] { std::memcpy(to, from, bytes); });
  }

  double run(const Kernel& kernel, int repeats) override {
    const auto all_threads = [](const auto body) {
      for (size_t thread = 0, end = body.threads(); thread < end; ++thread) body(thread);
    };
    return time_on_host(repeats, [&] { std::visit(all_threads, kernel); });
  }
};

}  // namespace

std::unique_ptr<Processor> make_host_processor() { return std::make_unique<HostProcessor>(); }

}  // namespace bydiv::auxiliary
