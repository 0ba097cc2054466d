# What other programs claim to have found and searched, for `import`.
bydiv_library(bydiv_claims
  SOURCES checked_file.cpp
          claim_check.cpp
          claims.cpp
          factor_table.cpp
          legacy_results.cpp
  PUBLIC bydiv_gimps_files
  PRIVATE spdlog::spdlog SQLiteCpp)
