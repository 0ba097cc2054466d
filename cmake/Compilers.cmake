# Language levels and flags.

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
