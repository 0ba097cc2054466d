# The caller's end of a connection to a coordinator, for workers and operators.
bydiv_library(bydiv_client
  SOURCES certificates.cpp
          connection.cpp
          credentials.cpp
          operator_client.cpp
          outage.cpp
  PUBLIC bydiv_proto
  PRIVATE bydiv_text OpenSSL::Crypto spdlog::spdlog)
