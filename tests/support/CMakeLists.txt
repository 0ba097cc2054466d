# Runs the real program.
add_library(bydiv_harness STATIC harness.cpp)
target_compile_definitions(bydiv_harness PRIVATE BYDIV_PROGRAM="$<TARGET_FILE:bydiv>")
add_dependencies(bydiv_harness bydiv)

# A real scheduler under a clock that the test moves, and simulated devices.
add_library(bydiv_rig STATIC oracle.cpp paper_fleet.cpp region.cpp rig.cpp simulation.cpp)
target_compile_options(bydiv_rig PRIVATE -UNDEBUG -O0)
target_link_libraries(bydiv_rig PUBLIC bydiv_harness bydiv_scheduler bydiv_worker PkgConfig::GMP spdlog::spdlog GTest::gmock)
