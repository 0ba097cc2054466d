// The search engines, behind one interface that needs no CUDA header.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/abilities.h"

namespace bydiv {

enum class Arithmetic { kAuto, kFp64, kInteger };

enum class Vectors { kNone, kAvx2, kAvx512 };

struct Device {
  enum class Kind { kCpu, kGpu };

  Kind kind = Kind::kCpu;
  int ordinal = 0;       // a GPU's number among those visible to this process
  std::string id;        // a GPU's UUID, as nvidia-smi prints it; "cpu" for the CPU
  std::string name;      // such as "NVIDIA H200" or "CPU, 16 threads, AVX2"
  std::string bus = {};  // a GPU's PCI address, as nvidia-smi prints it
};

// Searches blocks on one device. Not thread-safe, but any one thread at a time may call it.
class SearchEngine {
 public:
  virtual ~SearchEngine() = default;

  [[nodiscard]] virtual const Device& device() const = 0;

  // The methods, forms and widths that search() takes.
  [[nodiscard]] virtual Abilities abilities() const { return {}; }

  // What kAuto stands for: the arithmetic asked for, or else the one that timed faster here.
  [[nodiscard]] virtual Arithmetic arithmetic() const = 0;

  // Cost (see common/cost.h) per second, from a brief timing on the device.
  [[nodiscard]] virtual double speed(Arithmetic arithmetic) = 0;

  // Returns every factor and every witness of the task, as common/verifier.h defines them. The call
  // is all or nothing and cannot be interrupted, so callers cut work into tasks of a fraction of a
  // second with prefix_last(). Throws DeviceError on a device fault, and std::out_of_range if the
  // stepper is asked for divisors past 2^64.
  [[nodiscard]] virtual Findings search(const Task& task, Arithmetic arithmetic) = 0;

  // As search(), for a lattice task of one class, and a prime of that class and range. If the
  // class's ring takes many tiles, only those around the prime are searched. This lets a self-test
  // use the real kernels on any factor: a whole ring can take years.
  [[nodiscard]] virtual Findings search_around(const Task& task, const Hit& /*prime*/,
                                               Arithmetic arithmetic) {
    return search(task, arithmetic);
  }

  // The FP64 operations, or integer multiplications, of all the squarings that this engine's
  // ladders have done so far. 0 if it does not count them.
  [[nodiscard]] virtual double ladder_operations() const { return 0; }
};

struct EngineOptions {
  Arithmetic arithmetic = Arithmetic::kAuto;
  int threads = 0;     // of the CPU engine; 0 takes every core this process may use
  int gpu_load = 100;  // the percentage of the time for which a GPU may be busy, from 1

  // No answer depends on the rest. Tests set them; 0 lets the engine choose.
  u32 sieve_limit = 0;                        // the largest sieving prime
  u32 hit_capacity = 0;                       // the hits that one GPU launch can hold
  u32 tile_words = 0;                         // the most in a tile of the lattice search, from 32
  bool always_enumerate = false;              // the lattice, even for a range that is too thin
  Vectors widest_vectors = Vectors::kAvx512;  // that the CPU engine may use
};

struct GpuSurvey {
  std::vector<Device> gpus;
  std::string why_none;  // set if there are none: no CUDA in this build, no driver, no device
};

[[nodiscard]] GpuSurvey survey_gpus();

[[nodiscard]] std::unique_ptr<SearchEngine> make_cpu_engine(const EngineOptions& options);

// Throws DeviceError if that GPU is missing or unusable.
[[nodiscard]] std::unique_ptr<SearchEngine> make_gpu_engine(int ordinal,
                                                            const EngineOptions& options);

}  // namespace bydiv
