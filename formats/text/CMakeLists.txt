# Lines, tables, durable files and locks.
bydiv_library(bydiv_text
  SOURCES durable_file.cpp
          escape.cpp
          exponents_file.cpp
          file_lock.cpp
          line_reader.cpp
          number_names.cpp
          row.cpp
          scratch_folder.cpp
          table_reader.cpp
          times.cpp
  PUBLIC bydiv_common absl::strings
  PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog absl::time)
