# libFuzzer targets for the parsers. The preset `fuzz` instruments the libraries; see ./run.
foreach(parser IN ITEMS numbers results tables work_lines)
  add_executable(fuzz_${parser} ${parser}.cpp)
  target_compile_options(fuzz_${parser} PRIVATE -O0)
  target_link_libraries(fuzz_${parser} PRIVATE bydiv_claims spdlog::spdlog)
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
endforeach()
