add_library(bydiv_harness STATIC harness.cpp)
target_compile_definitions(bydiv_harness PRIVATE BYDIV_PROGRAM="$<TARGET_FILE:bydiv>")
add_dependencies(bydiv_harness bydiv)
