# The answers to the calls of the result service.
bydiv_library(bydiv_queries
  SOURCES assignment_table.cpp
          assignments.cpp
          campaigns.cpp
          coverage.cpp
          depth_and_gaps.cpp
          depth_map.cpp
          factor_list.cpp
          fleet_history.cpp
          import.cpp
          overview.cpp
          proofs.cpp
          result_units.cpp
          searched.cpp
          status_messages.cpp
  PUBLIC bydiv_scheduler bydiv_proto
  PRIVATE PkgConfig::GMP absl::strings)
target_compile_definitions(bydiv_queries PRIVATE BYDIV_VERSION="${PROJECT_VERSION}")
