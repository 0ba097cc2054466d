# What is known: the factors, and the ranges that have been searched.
bydiv_library(bydiv_ledger
  SOURCES factors.cpp
          geometry.cpp
          ledger.cpp
  PUBLIC bydiv_store)
