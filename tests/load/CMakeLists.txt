# A benchmark, not a test: docs/scaling.md says how to run it.
add_executable(load_benchmark load_benchmark.cpp)
target_link_libraries(load_benchmark PRIVATE bydiv_cli bydiv_harness)
