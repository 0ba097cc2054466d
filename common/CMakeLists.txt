# Numbers, blocks, the cost model and the verifier.
bydiv_library(bydiv_common
  SOURCES abilities.cpp
          block.cpp
          cost.cpp
          exponent_set.cpp
          form.cpp
          gimps/assignment.cpp
          lattice.cpp
          lattice_cost.cpp
          math/modular.cpp
          math/numbers.cpp
          math/primality.cpp
          math/u256.cpp
          proof.cpp
          base/sha256.cpp
          verifier.cpp
          wide_factor.cpp
          witness_counts.cpp
  PUBLIC fmt::fmt
  PRIVATE PkgConfig::GMP primesieve::primesieve protobuf::libprotobuf OpenSSL::Crypto)
target_compile_options(bydiv_common PRIVATE -O2) # too slow to test in an unoptimised build
