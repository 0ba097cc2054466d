# Cutting units, leasing them to devices, and taking in their reports.
bydiv_library(bydiv_leasing
  SOURCES activity.cpp
          cutter.cpp
          devices.cpp
          leases.cpp
          pass_cutter.cpp
          old_units.cpp
          progress.cpp
          queue.cpp
          report_check.cpp
          sharing.cpp
          status.cpp
          timekeeping.cpp
          unit_size.cpp
          units.cpp
  PUBLIC bydiv_jobs
  PRIVATE absl::strings)
