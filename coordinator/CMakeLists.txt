# The database and the scheduler on it. It knows nothing of gRPC, so tests can drive it directly.
add_library(bydiv_scheduler STATIC
  benchmarks.cpp
  factors.cpp
  geometry.cpp
  ledger.cpp
  store/encoding.cpp
  store/owner_lock.cpp
  store/schema.cpp
  store/sql.cpp
  store/store.cpp
)
target_link_libraries(bydiv_scheduler
  PUBLIC bydiv_common Threads::Threads
  PRIVATE SQLiteCpp SQLite::SQLite3 OpenSSL::Crypto spdlog::spdlog absl::cleanup absl::strings)

add_subdirectory(queries)
add_subdirectory(service)
add_subdirectory(web)
