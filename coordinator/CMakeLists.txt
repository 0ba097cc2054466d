# The database and the scheduler on it. It knows nothing of gRPC, so tests can drive it directly.
add_library(bydiv_scheduler STATIC
  audits.cpp
  backlog.cpp
  benchmarks.cpp
  cutter.cpp
  devices.cpp
  dispatch.cpp
  expectation.cpp
  factors.cpp
  geometry.cpp
  job_factors.cpp
  jobs.cpp
  leases.cpp
  ledger.cpp
  need.cpp
  report_check.cpp
  reports.cpp
  scheduler.cpp
  shape.cpp
  status.cpp
  store/encoding.cpp
  store/owner_lock.cpp
  store/schema.cpp
  store/sql.cpp
  store/store.cpp
  submission.cpp
  transaction.cpp
  trust.cpp
  units.cpp
  verify.cpp
)
target_link_libraries(bydiv_scheduler
  PUBLIC bydiv_common Threads::Threads
  PRIVATE SQLiteCpp SQLite::SQLite3 OpenSSL::Crypto PkgConfig::GMP spdlog::spdlog
  PRIVATE absl::cleanup absl::strings)

add_subdirectory(queries)
add_subdirectory(service)
add_subdirectory(web)
