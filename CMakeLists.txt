cmake_minimum_required(VERSION 3.25)
project(bydiv VERSION 0.1.0 DESCRIPTION "Trial factoring of Mersenne numbers" LANGUAGES C CXX)

option(BYDIV_CUDA "Build the GPU engine if the CUDA Toolkit is installed" ON)
option(BYDIV_TESTS "Build the tests" OFF)
option(BYDIV_WERROR "Treat warnings as errors" OFF)

include(cmake/Compilers.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)
include(cmake/Version.cmake)

add_subdirectory(common)
add_subdirectory(kernels)
add_subdirectory(kernels/auxiliary)
add_subdirectory(worker/bench)
add_subdirectory(proto)
add_subdirectory(formats)
add_subdirectory(client)
add_subdirectory(coordinator)
add_subdirectory(worker)
add_subdirectory(cli)

include(cmake/Packaging.cmake)

if(BYDIV_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
