# What the result service reads from the store, and what it imports into it.
add_library(bydiv_queries STATIC
  ../import.cpp
  ../wire.cpp
  assignments.cpp
  coverage.cpp
  depth_map.cpp
  factor_list.cpp
  overview.cpp
  profile.cpp
)
target_link_libraries(bydiv_queries PUBLIC bydiv_scheduler bydiv_proto PRIVATE PkgConfig::GMP absl::strings)
target_compile_definitions(bydiv_queries PRIVATE BYDIV_VERSION="${PROJECT_VERSION}")
