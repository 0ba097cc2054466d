# Cutting units, leasing them to devices, and taking in their reports.
bydiv_library(bydiv_leasing
  SOURCES cutter.cpp
          devices.cpp
          leases.cpp
          progress.cpp
          report_check.cpp
          sharing.cpp
          status.cpp
          unit_size.cpp
          units.cpp
  PUBLIC bydiv_jobs
  PRIVATE absl::strings)
