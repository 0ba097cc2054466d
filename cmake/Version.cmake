# Defines bydiv_version_generated, the library behind common/base/version.h. The commit is looked up at
# build time, by running this same file as a script, so that a new commit needs no new configuring.

if(CMAKE_SCRIPT_MODE_FILE)
  if(NOT COMMIT)
    execute_process(COMMAND git --git-dir=${SOURCE_DIR}/.git rev-parse --short=12 HEAD
                    OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()
  if(NOT COMMIT)
    set(COMMIT unknown)
  endif()
  configure_file(version.cpp.in version.cpp @ONLY)
  return()
endif()

set(BYDIV_COMMIT "$ENV{BYDIV_COMMIT}" CACHE STRING "The commit, for sources outside a git checkout")

block()
  string(TOUPPER ${CMAKE_BUILD_TYPE} type)
  set(flags "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
            ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ${BYDIV_CXX_FLAGS})
  set(gpu_code "no GPU code")
  if(BYDIV_HAVE_CUDA)
    list(APPEND flags "/ nvcc ${CMAKE_CUDA_COMPILER_VERSION}"
                      ${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${type}} ${BYDIV_CUDA_FLAGS})
    set(targets ${CMAKE_CUDA_ARCHITECTURES})
    list(TRANSFORM targets REPLACE "^([0-9]+[a-z]?)$" "sm_\\1 compute_\\1")
    list(TRANSFORM targets REPLACE "^(.+)-real$" "sm_\\1")
    list(TRANSFORM targets REPLACE "^(.+)-virtual$" "compute_\\1")
    list(JOIN targets " " targets)
    set(gpu_code "GPU code for ${targets}")
  endif()
  list(FILTER flags EXCLUDE REGEX "^-(W|Xcompiler|-expt)")
  list(JOIN flags " " flags)

  set(folder ${PROJECT_BINARY_DIR}/version_generated)
  set(commit_placeholder "@COMMIT@")
  file(CONFIGURE OUTPUT ${folder}/version.cpp.in @ONLY CONTENT [[
#include "common/base/version.h"
std::string_view bydiv::version_line() {
  return "bydiv @PROJECT_VERSION@ (commit @commit_placeholder@, @gpu_code@)";
}
std::string_view bydiv::build_flags() { return R"flags(@flags@)flags"; }
]])

  # git appends to this log whenever HEAD moves.
  execute_process(COMMAND git --git-dir=${PROJECT_SOURCE_DIR}/.git rev-parse --git-path logs/HEAD
                  OUTPUT_VARIABLE head_log OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT EXISTS "${head_log}")
    set(head_log "")
  endif()
  add_custom_command(OUTPUT ${folder}/version.cpp
    COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DCOMMIT=${BYDIV_COMMIT}
            -P ${CMAKE_CURRENT_LIST_FILE}
    DEPENDS ${folder}/version.cpp.in ${head_log}
    WORKING_DIRECTORY ${folder} VERBATIM)
  add_library(bydiv_version_generated STATIC ${folder}/version.cpp)
endblock()
