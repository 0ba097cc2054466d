bydiv_test(coordinator_test
  SOURCES expectation_test.cpp geometry_test.cpp ledger_test.cpp oracle.cpp paper_fleet.cpp
          region.cpp rig.cpp scheduler_test.cpp simulation.cpp simulation_test.cpp store_test.cpp
          trust_test.cpp verify_test.cpp
  LIBRARIES bydiv_scheduler bydiv_kernels PkgConfig::GMP spdlog::spdlog)
