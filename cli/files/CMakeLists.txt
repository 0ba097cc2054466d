# Lines, tables and lists of exponents.
add_library(bydiv_tables STATIC
  exponent_set.cpp
  exponents_file.cpp
  line_reader.cpp
  table_reader.cpp
)
target_link_libraries(bydiv_tables PUBLIC bydiv_common PRIVATE spdlog::spdlog)

# The files of GIMPS and of other factoring programs.
add_library(bydiv_gimps STATIC
  claim_check.cpp
  claims.cpp
  divisors.cpp
  durable_file.cpp
  file_lock.cpp
  import_spool.cpp
  legacy_results.cpp
  result_line.cpp
  times.cpp
  work_folder.cpp
  worktodo.cpp
)
target_compile_definitions(bydiv_gimps PRIVATE BYDIV_VERSION="${PROJECT_VERSION}")
target_link_libraries(bydiv_gimps
  PUBLIC bydiv_tables PkgConfig::GMP
  PRIVATE bydiv_scheduler nlohmann_json::nlohmann_json spdlog::spdlog ZLIB::ZLIB absl::strings
          absl::time
)
