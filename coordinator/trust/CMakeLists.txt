# Whether to believe a device: audits, quarantine and `verify`.
bydiv_library(bydiv_trust
  SOURCES audits.cpp
          quarantine.cpp
          review.cpp
          verify.cpp
  PUBLIC bydiv_leasing
  PRIVATE PkgConfig::GMP)
