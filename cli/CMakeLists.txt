add_library(bydiv_cli STATIC
  bench_output.cpp
  command.cpp
  device_options.cpp
  escape.cpp
  logging.cpp
  output.cpp
  parser.cpp
  presets.cpp
  program.cpp
  signals.cpp
  source_options.cpp
  work_options.cpp

  commands/bench.cpp
  commands/completion.cpp
  commands/manual.cpp
  commands/selftest.cpp
)
target_link_libraries(bydiv_cli
  PUBLIC bydiv_common bydiv_kernels bydiv_tables bydiv_worker
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog Threads::Threads
  PRIVATE bydiv_bench bydiv_version_generated
)

add_executable(bydiv main.cpp)
target_link_libraries(bydiv PRIVATE bydiv_cli)
