#include "kernels/cuda/device/limits.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "common/base/errors.h"

namespace bydiv::cuda {

std::span<const Limits> known_architectures() {
  static constexpr Limits kKnown[] = {
      {75, 14, 1024, 64 << 10, 64 << 10, 1 << 20},       // Turing: GTX 16, RTX 20
      {80, 56, 2048, 164 << 10, 163 << 10, 24 << 20},    // Ampere: A30, A100
      {86, 20, 1536, 100 << 10, 99 << 10, 2 << 20},      // Ampere: RTX 30
      {89, 24, 1536, 100 << 10, 99 << 10, 24 << 20},     // Ada: RTX 40
      {90, 114, 2048, 228 << 10, 227 << 10, 50 << 20},   // Hopper: H100, H200
      {100, 148, 2048, 228 << 10, 227 << 10, 96 << 20},  // Blackwell: B200
      {120, 20, 1536, 100 << 10, 99 << 10, 24 << 20},    // Blackwell: RTX 50
  };
  return kKnown;
}

Limits lowered_to(const Limits& card, std::string_view architecture) {
  std::string names;
  for (const Limits& known : known_architectures()) {
    const std::string name = fmt::format("sm_{}", known.architecture);
    names += " " + name;
    if (name != architecture) continue;
    return {std::min(card.architecture, known.architecture),
            card.multiprocessors,
            std::min(card.threads_per_multiprocessor, known.threads_per_multiprocessor),
            std::min(card.shared_bytes_per_multiprocessor, known.shared_bytes_per_multiprocessor),
            std::min(card.shared_bytes_per_block, known.shared_bytes_per_block),
            std::min(card.l2_bytes, known.l2_bytes)};
  }
  throw InputError(fmt::format("BYDIV_GPU_LIMITS '{}' is not one of:{}", architecture, names));
}

void check_fits(const Limits& limits, const Grid& grid, size_t static_shared_bytes,
                const char* doing) {
  constexpr u32 kMaxThreads = 1024;  // of a block, on every architecture
  const size_t shared_bytes = static_shared_bytes + grid.shared_bytes;
  if (grid.threads <= kMaxThreads && shared_bytes <= limits.shared_bytes_per_block) return;
  throw DeviceError(fmt::format(
      "error while {}: a block needs {} threads and {} bytes of shared memory, and sm_{} allows {} "
      "and {}",
      doing, grid.threads, shared_bytes, limits.architecture, kMaxThreads,
      limits.shared_bytes_per_block));
}

}  // namespace bydiv::cuda
