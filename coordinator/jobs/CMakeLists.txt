# What users have asked for, and what is left of it.
bydiv_library(bydiv_jobs
  SOURCES estimates.cpp
          fingerprint.cpp
          job_factors.cpp
          jobs.cpp
          passes.cpp
          level_order.cpp
          pieces.cpp
          remaining_work.cpp
          submission.cpp
  PUBLIC bydiv_ledger)
