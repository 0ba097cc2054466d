add_library(bydiv_cli STATIC
  bench_output.cpp
  bench_records.cpp
  certificates.cpp
  command.cpp
  credentials.cpp
  device_options.cpp
  embedded.cpp
  endpoint.cpp
  escape.cpp
  jobs.cpp
  logging.cpp
  operator_client.cpp
  output.cpp
  parser.cpp
  presets.cpp
  program.cpp
  progress.cpp
  signals.cpp
  source_options.cpp
  wording.cpp
  work_options.cpp
  worker_options.cpp

  commands/backup.cpp
  commands/bench.cpp
  commands/completion.cpp
  commands/control.cpp
  commands/coordinator.cpp
  commands/credentials.cpp
  commands/manual.cpp
  commands/search.cpp
  commands/selftest.cpp
  commands/status.cpp
  commands/submit.cpp
  commands/verify.cpp
  commands/worker.cpp
)
target_link_libraries(bydiv_cli
  PUBLIC bydiv_common bydiv_kernels bydiv_tables bydiv_worker
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog Threads::Threads
  PRIVATE bydiv_gimps bydiv_proto OpenSSL::Crypto
  PRIVATE bydiv_bench bydiv_version_generated
)

# Results, GIMPS work and the status page.
target_sources(bydiv_cli PRIVATE
  commands/coverage.cpp
  commands/export.cpp
  commands/import.cpp
  commands/results.cpp
  files/assignments.cpp
  files/worktodo_search.cpp
  page_option.cpp
)
target_link_libraries(bydiv_cli PRIVATE bydiv_web)

add_executable(bydiv main.cpp)
target_link_libraries(bydiv PRIVATE bydiv_cli)
