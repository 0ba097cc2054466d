bydiv_library(bydiv_cli
  SOURCES advice/advice.cpp
          advice/command_line.cpp
          commands/backup.cpp
          commands/bench.cpp
          commands/completion.cpp
          commands/control.cpp
          commands/coordinator.cpp
          commands/coverage.cpp
          commands/credentials.cpp
          commands/export.cpp
          commands/gimps.cpp
          commands/history.cpp
          commands/import.cpp
          commands/levels.cpp
          commands/manual.cpp
          commands/results.cpp
          commands/search.cpp
          commands/selftest.cpp
          commands/status.cpp
          commands/steer.cpp
          commands/submit.cpp
          commands/survivors.cpp
          commands/verify.cpp
          commands/worker.cpp
          gimps/assignments.cpp
          gimps/folder_progress.cpp
          gimps/folder_work.cpp
          gimps/line_queue.cpp
          gimps/mfaktc_handover.cpp
          gimps/proof_file.cpp
          gimps/result_records.cpp
          gimps/worktodo_search.cpp
          options/command.cpp
          options/configuration.cpp
          options/device_options.cpp
          options/form_options.cpp
          options/page_option.cpp
          options/source_options.cpp
          options/work_options.cpp
          options/worker_options.cpp
          output/bench_output.cpp
          output/factor_table.cpp
          output/fleet_status.cpp
          output/logging.cpp
          output/output.cpp
          output/progress.cpp
          output/quantities.cpp
          parser.cpp
          program.cpp
          running/bench_records.cpp
          running/embedded_system.cpp
          running/endpoint.cpp
          running/job_following.cpp
          running/signals.cpp
  PUBLIC bydiv_bench bydiv_claims bydiv_web bydiv_worker
  PRIVATE bydiv_version_generated CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog)

# The command line stands on top, and may include everything.
target_include_directories(bydiv_cli PRIVATE ${PROJECT_SOURCE_DIR})

add_executable(bydiv main.cpp)
target_link_libraries(bydiv PRIVATE bydiv_cli)
