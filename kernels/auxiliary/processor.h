// Runs the benchmark kernels on a GPU or on the host, behind an interface that needs no CUDA
// header.
//
// A kernel is a struct of arguments with threads(), and an operator() that does one thread's work.
// Its pointers are into memory of the processor that runs it. So the tests, on the host, cover all
// of a kernel's code, its indexing included.
#pragma once

#include <memory>
#include <string>
#include <variant>

#include "kernels/auxiliary/approx.h"
#include "kernels/auxiliary/batch_add.h"
#include "kernels/auxiliary/conditional.h"
#include "kernels/auxiliary/mulmod.h"
#include "kernels/auxiliary/peak.h"
#include "kernels/auxiliary/vector_add.h"

namespace bydiv::auxiliary {

template <PowerMethod kMethod>
using DifferenceKernel = Evaluate<LogOfDifference<kMethod>>;
template <class Real, Base kBase, LogMethod kMethod>
using LogKernel = Evaluate<Logarithm<Real, kBase, kMethod>>;

// clang-format off
using Kernel = std::variant<
    VectorAdd<float>, VectorAdd<Float2>, VectorAdd<Float4>,
    ConditionalStore<StoreStyle::kIfElse>, ConditionalStore<StoreStyle::kOverwrite>,
    ConditionalStore<StoreStyle::kArithmetic>, ConditionalStore<StoreStyle::kTernary>,
    BatchAdd<AddForm::kPlain>, BatchAdd<AddForm::kShared>,
    RepeatedProduct<Modulus64>, RepeatedProduct<DividingModulus>,
    ShiftLadder, TableLadder, SteppedExponents, LadderedExponents,
    MultiplyAdds<double>, MultiplyAdds<u32>, MultiplyAdds<u64>,
    DifferenceKernel<PowerMethod::kPowf>, DifferenceKernel<PowerMethod::kIntrinsic>,
    DifferenceKernel<PowerMethod::kMaclaurin>, DifferenceKernel<PowerMethod::kPade>,
    DifferenceKernel<PowerMethod::kTable1>, DifferenceKernel<PowerMethod::kTable2>,
    DifferenceKernel<PowerMethod::kTable3>,
    LogKernel<float, Base::kTwo, LogMethod::kLibrary>,
    LogKernel<float, Base::kTwo, LogMethod::kIntrinsic>,
    LogKernel<float, Base::kTwo, LogMethod::kPolynomial>,
    LogKernel<float, Base::kE, LogMethod::kLibrary>,
    LogKernel<float, Base::kE, LogMethod::kIntrinsic>,
    LogKernel<float, Base::kE, LogMethod::kPolynomial>,
    LogKernel<float, Base::kTen, LogMethod::kLibrary>,
    LogKernel<float, Base::kTen, LogMethod::kIntrinsic>,
    LogKernel<float, Base::kTen, LogMethod::kPolynomial>,
    LogKernel<double, Base::kTwo, LogMethod::kLibrary>,
    LogKernel<double, Base::kTwo, LogMethod::kPolynomial>,
    LogKernel<double, Base::kE, LogMethod::kLibrary>,
    LogKernel<double, Base::kE, LogMethod::kPolynomial>,
    LogKernel<double, Base::kTen, LogMethod::kLibrary>,
    LogKernel<double, Base::kTen, LogMethod::kPolynomial>>;
// clang-format on

inline constexpr int kBlockThreads = 256;

// Not thread-safe. Every call is complete on return, and throws DeviceError on a device fault.
class Processor {
 public:
  struct Traits {
    bool is_gpu = false;
    size_t multiprocessors = 1;
    std::string driver;         // empty for the host
    bool device_debug = false;  // the kernels were built with nvcc -G
  };

  virtual ~Processor() = default;

  [[nodiscard]] virtual Traits traits() const = 0;

  // Aligned for any kernel's types.
  [[nodiscard]] virtual std::shared_ptr<void> allocate(size_t bytes) = 0;
  virtual void fill(void* to, u8 byte, size_t bytes) = 0;
  virtual void write(void* to, const void* from_host, size_t bytes) = 0;
  virtual void read(void* to_host, const void* from, size_t bytes) = 0;

  // copy() and run() do their work `repeats` times back to back, and return the mean seconds of one
  // time. A GPU measures that with CUDA events.
  virtual double copy(void* to, const void* from, size_t bytes, int repeats) = 0;
  virtual double run(const Kernel& kernel, int repeats) = 0;
};

// Runs a kernel's threads one after another, on the calling thread.
[[nodiscard]] std::unique_ptr<Processor> make_host_processor();

// Throws DeviceError if that GPU is missing or unusable.
[[nodiscard]] std::unique_ptr<Processor> make_gpu_processor(int ordinal);

}  // namespace bydiv::auxiliary
