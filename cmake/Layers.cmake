# bydiv_library(NAME SOURCES ... PUBLIC ... PRIVATE ...) makes a library of the current folder.
#
# A library can include only its own folder and the folders of the libraries that it links, so an
# include that runs backwards does not build. Its include path is not the top of the checkout, but a
# folder of links to its own headers, which it passes on to whatever links it.
function(bydiv_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})

  set(links ${PROJECT_BINARY_DIR}/layers/${name})
  set_property(TARGET ${name} PROPERTY INCLUDE_DIRECTORIES "")
  target_include_directories(${name} PUBLIC ${links})
  file(REMOVE_RECURSE ${links})
  list(TRANSFORM arg_SOURCES REPLACE "[^/]+$" "*.h" OUTPUT_VARIABLE patterns)
  list(REMOVE_DUPLICATES patterns)
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
  foreach(header IN LISTS headers)
    cmake_path(GET header PARENT_PATH folder)
    file(MAKE_DIRECTORY ${links}/${folder})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${header} ${links}/${header} SYMBOLIC)
  endforeach()
endfunction()
