# Lines, tables and lists of exponents.
add_library(bydiv_tables STATIC
  exponent_set.cpp
  exponents_file.cpp
  line_reader.cpp
  table_reader.cpp
)
target_link_libraries(bydiv_tables PUBLIC bydiv_common PRIVATE spdlog::spdlog)
