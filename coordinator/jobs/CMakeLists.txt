# What users have asked for, and what is left of it.
bydiv_library(bydiv_jobs
  SOURCES fingerprint.cpp
          job_factors.cpp
          jobs.cpp
          passes.cpp
          pieces.cpp
          remaining_work.cpp
          submission.cpp
  PUBLIC bydiv_ledger)
