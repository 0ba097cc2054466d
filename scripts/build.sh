# shellcheck shell=bash
# Builds the release preset in build/. Needs $root, the top of the checkout.

# The compute capabilities to build for when this machine has no GPU to ask. Their code, with the
# PTX of the oldest, runs on every card from Turing on.
gpus_if_none=7.5,8.0,9.0

local_gpus() {
  nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
    grep -xE '[0-9]+\.[0-9]' | sort -u | paste -sd , | grep . || echo "$gpus_if_none"
}

# Every nvcc that cmake/Cuda.cmake would try, in a form that changes when one is upgraded.
toolkits() {
  stat -Lc '%n %Y' "$(command -v nvcc)" {"${CUDA_HOME:-}",/usr/local/cuda}/bin/nvcc 2>/dev/null || true
}

# build TARGET [CMAKE_OPTION...]. Prints to stderr, and nothing when TARGET is up to date.
# The first build chooses the GPU architectures. They stay until BYDIV_GPUS names others.
build() (
  local target=$1 options=("${@:2}") gpus=${BYDIV_GPUS:-}
  cd "${root:?}" || exit
  mkdir -p build
  exec 9>build/.lock </dev/null >&2
  flock 9 # several copies of ./run may start together

  if [[ ! -f build/build.ninja ]]; then
    options+=(--fresh) # an attempt that failed may have left its compiler in the cache
    gpus=${gpus:-$(local_gpus)}
  elif grep -q CMAKE_CUDA_COMPILER-NOTFOUND build/CMakeCache.txt &&
    ! toolkits | cmp -s - build/toolkits; then
    gpus=${gpus:-$(local_gpus)} # a toolkit has been installed since the last build
  elif grep -qxF "BYDIV_GPUS:STRING=$gpus" build/CMakeCache.txt; then
    gpus=
  fi
  if [[ $gpus ]]; then options+=(-UCMAKE_CUDA_ARCHITECTURES "-DBYDIV_GPUS:STRING=$gpus"); fi
  if ((${#options[@]})); then
    cmake --preset release --log-level=NOTICE "${options[@]}" >build/configure.log || {
      cat build/configure.log
      exit 1
    }
    toolkits >build/toolkits
  fi
  ninja -C build -j "$(nproc)" "$target" |
    sed -uE '/^ninja: (Entering|no work)|Re-checking globbed/d'
)
