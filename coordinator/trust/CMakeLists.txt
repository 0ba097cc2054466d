# Whether to believe a device: audits, disproof, quarantine and `verify`.
bydiv_library(bydiv_trust
  SOURCES audits.cpp
          disproof.cpp
          pass_audits.cpp
          quarantine.cpp
          review.cpp
          verify.cpp
          withdrawal.cpp
  PUBLIC bydiv_leasing
  PRIVATE PkgConfig::GMP)
