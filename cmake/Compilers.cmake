# Language levels and flags. Sets BYDIV_HAVE_CUDA.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS ON) # __int128 in <type_traits> and <limits>
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The FP64 ladders are exact only if every rounding happens where it is written.
set(BYDIV_CXX_FLAGS -ffp-contract=off -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion)
set(BYDIV_CUDA_FLAGS -fmad=false -Xcompiler=-ffp-contract=off,-Wall,-Wextra)
if(BYDIV_WERROR)
  list(APPEND BYDIV_CXX_FLAGS -Werror)
  list(APPEND BYDIV_CUDA_FLAGS -Werror=all-warnings -Xcompiler=-Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${BYDIV_CXX_FLAGS}>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:${BYDIV_CUDA_FLAGS}>")
include_directories(${PROJECT_SOURCE_DIR})

set(BYDIV_HAVE_CUDA OFF)
if(BYDIV_CUDA)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)
  if(CMAKE_CUDA_COMPILER)
    set(BYDIV_HAVE_CUDA ON)
  endif()
endif()

if(BYDIV_HAVE_CUDA)
  # Machine code runs on later chips of its major version (sm_80 on 8.6 and 8.9). The driver
  # compiles the PTX for anything newer than 9.0.
  set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "GPU architectures")
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static) # the program then starts without a driver
  enable_language(CUDA)
  # CMake 3.25 does not know nvcc's flag for C++20, and would silently build C++17.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  find_package(CUDAToolkit 12 REQUIRED)
endif()
