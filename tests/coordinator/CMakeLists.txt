bydiv_test(coordinator_test
  SOURCES jobs/campaign_test.cpp
          jobs/growth_test.cpp
          jobs/rules_test.cpp
          leasing/report_check_test.cpp
          ledger/geometry_test.cpp
          ledger/ledger_test.cpp
          passes_test.cpp
          queries/queries_test.cpp
          scheduler_test.cpp
          simulation_test.cpp
          steering_test.cpp
          store/store_test.cpp
          trust/number_forms_test.cpp
          trust/disproof_test.cpp
          trust/trust_test.cpp
          trust/verify_test.cpp
          trust/witness_counts_test.cpp
  LIBRARIES bydiv_queries bydiv_rig)

add_subdirectory(service)
add_subdirectory(web)
