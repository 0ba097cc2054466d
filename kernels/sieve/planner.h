// Turns a range and its exponents into batches of runs, for either engine.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/lattice.h"
#include "kernels/engine.h"
#include "kernels/sieve/phase.h"

namespace bydiv {

// What suits a device. No answer depends on it.
struct SievePolicy {
  u32 max_limit = 0;    // of the sieving primes
  u32 k_per_limit = 0;  // a prime repays finding its root if the window has this many times more k
  u32 limit_per_bit = 0;  // and repays being placed in a run if at most this many times its length
  u32 max_run_length = 0;
  size_t max_roots = 0;  // of a batch of several windows
  size_t max_runs = 0;
  double max_k = 0;  // of a batch
};

// Runs that share a ladder, a wheel and a sieve depth, and are of like length.
struct Batch {
  Band band{};
  u32 wheel = 0;
  u32 sieve_limit = 0;  // below every q of the batch
  u32 longest_run = 0;
  std::vector<Window> windows;
  std::vector<Run> runs;
};

// The runs of its batches hold each k of the range once, less the k whose q is a multiple of a
// wheel prime or, for the ladder, has a shape that the form rules out.
class Planner {
 public:
  // `exponents` ascend, and outlive the planner.
  static Planner for_ladder(std::span<const u64> exponents, const Range& range, Form form,
                            Arithmetic arithmetic, const SievePolicy& policy);

  // Every odd q >= 3 of `divisors`, written as 2k + 1.
  static Planner for_stepper(Interval<u128> divisors, const SievePolicy& policy);

  // Lets the runs leave out the q that belong to other strands of a lattice pass. Short runs may
  // still hold some.
  void keep_only(Strand strand) { strand_ = strand; }

  [[nodiscard]] std::optional<Batch> next();

 private:
  struct Stage {
    Band band;
    Range divisors;  // those of the band that the planner's range can hold
    std::span<const u64> exponents;
  };
  struct Shape {
    u32 wheel;
    u32 sieve_limit;
    int length_bits;

    friend bool operator==(const Shape&, const Shape&) = default;
  };

  Planner(const Range& range, Form form, const SievePolicy& policy);

  void add_stages(std::span<const Band> bands, std::span<const u64> exponents);
  void add_runs(Batch& batch, const Window& window, u64 k_count) const;
  bool find_work();
  [[nodiscard]] u64 window_size() const;
  [[nodiscard]] Shape shape_of(const Window& window, u64 k_count) const;

  Range range_;
  Form form_;
  u32 classes_mod_8_ = 0;  // bit r is set if a factor can be r mod 8
  std::optional<Strand> strand_;
  SievePolicy policy_;
  std::vector<Stage>
      stages_;  // the current one is the last, and loses its exponents from the front
  std::optional<Interval<u256>> k_left_;  // of the current stage's first exponent
};

}  // namespace bydiv
