// Stands in for kernels/cuda/ in a build without the CUDA Toolkit.
#include "common/base/errors.h"
#include "kernels/engine.h"
#include "kernels/reciprocals.h"

namespace bydiv {

GpuSurvey survey_gpus() {
  return {{}, "this build has no GPU engine: "
#include "why_no_cuda.inc"
  };
}

std::unique_ptr<SearchEngine> make_gpu_engine(int /*ordinal*/, const EngineOptions& /*options*/) {
  throw DeviceError(survey_gpus().why_none);
}

ReciprocalErrors sweep_gpu_reciprocals(int /*ordinal*/) {
  throw DeviceError(survey_gpus().why_none);
}

}  // namespace bydiv
