// What a GPU allows a kernel to use. Needs no CUDA, so tests can check every architecture anywhere.
#pragma once

#include <span>
#include <string_view>

#include "common/math/integers.h"

namespace bydiv::cuda {

struct Limits {
  int architecture;  // the compute capability without its point: 86 for 8.6
  u32 multiprocessors;
  u32 threads_per_multiprocessor;
  u32 shared_bytes_per_multiprocessor;
  u32 shared_bytes_per_block;  // static and dynamic together
  u32 l2_bytes;
};

// Every architecture that releases have machine code for, oldest first. The count of
// multiprocessors and the L2 cache differ from card to card; these are of a small one.
[[nodiscard]] std::span<const Limits> known_architectures();

// The limits of `card`, lowered wherever those of the named architecture, such as "sm_75", are
// lower. The card keeps its multiprocessors. Throws InputError for an unknown name.
[[nodiscard]] Limits lowered_to(const Limits& card, std::string_view architecture);

// How a kernel is launched.
struct Grid {
  u32 blocks;
  u32 threads;           // in each block
  u32 shared_bytes = 0;  // dynamic, for each block
};

// Throws DeviceError unless a kernel with `static_shared_bytes` of its own can be launched so.
void check_fits(const Limits& limits, const Grid& grid, size_t static_shared_bytes,
                const char* doing);

}  // namespace bydiv::cuda
