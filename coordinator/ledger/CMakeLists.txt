# What is known: the factors, and the ranges that have been searched.
bydiv_library(bydiv_ledger
  SOURCES factored.cpp
          factors.cpp
          geometry.cpp
          ledger.cpp
          written_results.cpp
  PUBLIC bydiv_store)
