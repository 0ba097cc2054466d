# The compilers and libraries that deploy/make-archive builds with. Where conda-forge has them, the
# versions are those of Debian 12, on which the tests run.
channels:
  - conda-forge
dependencies:
  - sysroot_linux-64=2.28 # the oldest glibc that the archive runs on
  - gcc_linux-64=12
  - gxx_linux-64=12
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-static
  - cmake
  - ninja
  - pkg-config
  - patchelf
  - jq
  - xz

  - cli11=2.3
  - fmt=9
  - gmp
  - libboost-devel=1.82
  - libgrpc=1.51
  - libsqlite=3.50 # later builds bring 30 MB of Unicode tables
  - nlohmann_json
  - openssl=3
  - primesieve
  - spdlog
  - sqlitecpp
  - zlib
