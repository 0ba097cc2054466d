# What the result service reads from the store, and what it imports into it.
add_library(bydiv_queries STATIC
  ../import.cpp
  ../wire.cpp
  coverage.cpp
  depth_map.cpp
  factor_list.cpp
  profile.cpp
)
target_link_libraries(bydiv_queries PUBLIC bydiv_scheduler bydiv_proto PRIVATE PkgConfig::GMP)
