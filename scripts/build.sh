# shellcheck shell=bash
# Builds the release preset in build/. Needs $root, the top of the checkout.

have_nvcc() {
  command -v nvcc >/dev/null || [[ -x ${CUDA_HOME:-/usr/local/cuda}/bin/nvcc ]]
}

# build TARGET [CMAKE_OPTION...]. Prints to stderr, and nothing when TARGET is up to date.
build() (
  local target=$1
  shift
  cd "${root:?}" || exit
  mkdir -p build
  exec 9>build/.lock </dev/null >&2
  flock 9 # several copies of ./run may start together

  local toolkit_arrived=false
  if have_nvcc && grep -qs CMAKE_CUDA_COMPILER-NOTFOUND build/CMakeCache.txt; then
    toolkit_arrived=true
  fi
  if [[ ! -f build/build.ninja ]] || (($#)) || $toolkit_arrived; then
    if ! have_nvcc; then
      echo "No CUDA Toolkit found: building the CPU engine only. For the GPU engine, install the"
      echo "toolkit (12 or later) from https://developer.nvidia.com/cuda-downloads and run this again."
    fi
    cmake --preset release --log-level=WARNING "$@" >build/configure.log || {
      cat build/configure.log
      exit 1
    }
  fi
  if [[ $(ninja -C build -n "$target") != *"no work to do"* ]]; then
    ninja -C build -j "$(nproc)" "$target"
  fi
)
