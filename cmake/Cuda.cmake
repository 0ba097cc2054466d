# Finds a CUDA compiler that can build bydiv, and chooses the GPU architectures. Sets BYDIV_HAVE_CUDA,
# and without it BYDIV_WHY_NO_CUDA, which the program tells a user who asks for a GPU.

set(BYDIV_GPUS all CACHE STRING "The compute capabilities to build for, such as 8.6,8.9, or all")

# Turns down an nvcc that cannot compile C++20 with this C++ compiler, such as Debian 12's 11.8.
function(bydiv_check_nvcc usable nvcc)
  set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/nvcc_probe.cu)
  file(WRITE ${probe} "#include <span>\n__global__ void probe(std::span<int>) {}\n")
  execute_process(COMMAND ${nvcc} -std=c++20 ${host_compiler} -ptx ${probe} -o ${probe}.ptx
                  RESULT_VARIABLE failed OUTPUT_VARIABLE complaint ERROR_VARIABLE complaint)
  if(failed)
    execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE version ERROR_QUIET)
    string(REGEX MATCH "release [0-9.]+" version "${version}")
    string(REGEX MATCH "[^\n]*(fatal|error)[^\n]*" complaint "${complaint}")
    set_property(GLOBAL PROPERTY bydiv_refused_nvcc
                 "${nvcc} (${version}) cannot compile it: ${complaint}")
    set(${usable} FALSE PARENT_SCOPE)
  endif()
endfunction()

set(BYDIV_HAVE_CUDA OFF)
set(BYDIV_WHY_NO_CUDA "it was configured with BYDIV_CUDA=OFF")
if(NOT BYDIV_CUDA)
  return()
endif()

if(CMAKE_CUDA_HOST_COMPILER)
  set(host_compiler -ccbin ${CMAKE_CUDA_HOST_COMPILER})
endif()
find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin
             VALIDATOR bydiv_check_nvcc)
if(NOT CMAKE_CUDA_COMPILER)
  get_property(refused GLOBAL PROPERTY bydiv_refused_nvcc)
  if(NOT refused)
    set(refused "none was found")
  endif()
  set(BYDIV_WHY_NO_CUDA "that needs the CUDA Toolkit 12 or later, and ${refused}")
  message(NOTICE "Building for the CPU only, without the GPU engine: ${BYDIV_WHY_NO_CUDA}\n"
                 "Install a toolkit from https://developer.nvidia.com/cuda-downloads and build "
                 "again, or run deploy/make-archive, which fetches its own.")
  return()
endif()
set(BYDIV_HAVE_CUDA ON)

# Machine code for each wanted architecture that this nvcc knows, and PTX for the oldest of them,
# which the driver compiles for any later card. CMAKE_CUDA_ARCHITECTURES overrides the choice.
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  block(PROPAGATE CMAKE_CUDA_ARCHITECTURES)
    string(REPLACE all "7.5,8.0,8.6,8.9,9.0,10.0,12.0" wanted "${BYDIV_GPUS}")
    if(NOT wanted MATCHES "^[0-9]+\\.[0-9]([,; ]+[0-9]+\\.[0-9])*$")
      message(FATAL_ERROR "BYDIV_GPUS '${BYDIV_GPUS}' is not all or a list such as 8.6,8.9")
    endif()
    string(REPLACE "." "" wanted "${wanted}")
    string(REGEX MATCHALL "[0-9]+" wanted "${wanted}")
    list(REMOVE_DUPLICATES wanted)
    list(SORT wanted COMPARE NATURAL)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
    set(CMAKE_CUDA_ARCHITECTURES "")
    set(kind "")
    foreach(architecture IN LISTS wanted)
      if(architecture LESS 75)
        message(NOTICE "No code for sm_${architecture}: bydiv needs sm_75 (GTX 16, RTX 20) or later.")
      elseif(NOT known MATCHES "sm_${architecture}(\n|$)")
        message(NOTICE "No machine code for sm_${architecture}: that needs a later CUDA Toolkit. "
                       "The driver will compile PTX for such a card.")
      else()
        list(APPEND CMAKE_CUDA_ARCHITECTURES ${architecture}${kind})
        set(kind -real)
      endif()
    endforeach()
    if(NOT CMAKE_CUDA_ARCHITECTURES)
      set(CMAKE_CUDA_ARCHITECTURES 75)
    endif()
  endblock()
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY Static) # the program then starts without a driver
enable_language(CUDA)
# CMake 3.25 does not know nvcc's flag for C++20, and would silently build C++17.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
find_package(CUDAToolkit 12 REQUIRED)
