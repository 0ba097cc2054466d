# The scheduler, which joins the layers below it. It knows nothing of gRPC, so tests drive it directly.
bydiv_library(bydiv_scheduler
  SOURCES change_signal.cpp
          dispatch.cpp
          report_entry.cpp
          scheduler.cpp
          steering.cpp
  PUBLIC bydiv_trust)

add_subdirectory(store)
add_subdirectory(ledger)
add_subdirectory(jobs)
add_subdirectory(leasing)
add_subdirectory(trust)
add_subdirectory(queries)
add_subdirectory(service)
add_subdirectory(web)
