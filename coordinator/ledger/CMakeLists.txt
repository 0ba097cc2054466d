# What is known: the factors, and the ranges that have been searched.
bydiv_library(bydiv_ledger
  SOURCES census.cpp
          checked_factors.cpp
          expected_factors.cpp
          factored.cpp
          factors.cpp
          gaps.cpp
          geometry.cpp
          ledger.cpp
          written_results.cpp
          level_counts.cpp
          windows.cpp
  PUBLIC bydiv_store)
