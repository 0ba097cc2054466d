// Stands in for gpu_processor.cu in a build without the CUDA Toolkit.
#include "common/base/errors.h"
#include "kernels/auxiliary/processor.h"

namespace bydiv::auxiliary {

std::unique_ptr<Processor> make_gpu_processor(int /*ordinal*/) {
  throw DeviceError("this build has no GPU kernels; install the CUDA Toolkit and build again");
}

}  // namespace bydiv::auxiliary
