bydiv_test(integration_test
  SOURCES campaign_test.cpp
          devices_test.cpp
          disproof_test.cpp
          files_test.cpp
          fleet_test.cpp
          gimps_test.cpp
          number_forms_test.cpp
          refusals_test.cpp
          released_databases_test.cpp
          search_test.cpp
          steering_test.cpp
          terminal_test.cpp
          true_answers_test.cpp
  LIBRARIES bydiv_cli bydiv_harness bydiv_proto PkgConfig::GMP)
target_compile_definitions(integration_test PRIVATE BYDIV_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           BYDIV_DATABASES="${CMAKE_CURRENT_SOURCE_DIR}/databases")
