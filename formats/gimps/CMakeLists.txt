# The work files and result lines of GIMPS.
bydiv_library(bydiv_gimps_files
  SOURCES checkpoint.cpp
          divisors.cpp
          json_line.cpp
          line_rules.cpp
          mfaktc_ini.cpp
          proof_line.cpp
          result_line.cpp
          result_text.cpp
          work_folder.cpp
          work_line.cpp
          worktodo.cpp
  PUBLIC bydiv_text PkgConfig::GMP
  PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog ZLIB::ZLIB)
target_compile_definitions(bydiv_gimps_files PRIVATE BYDIV_VERSION="${PROJECT_VERSION}")
