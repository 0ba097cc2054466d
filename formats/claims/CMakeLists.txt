# What other programs claim to have found and searched, for `import`.
bydiv_library(bydiv_claims
  SOURCES claim_check.cpp
          claims.cpp
          legacy_results.cpp
  PUBLIC bydiv_gimps_files
  PRIVATE spdlog::spdlog)
