# The database: connections, the schema and transactions.
bydiv_library(bydiv_store
  SOURCES benchmarks.cpp
          encoding.cpp
          history.cpp
          owner_lock.cpp
          schema.cpp
          sql.cpp
          store.cpp
          transaction.cpp
          version_1.cpp
          version_2.cpp
  PUBLIC bydiv_common Threads::Threads
  PRIVATE SQLiteCpp SQLite::SQLite3 OpenSSL::Crypto spdlog::spdlog absl::cleanup absl::strings)
