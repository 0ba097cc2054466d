add_subdirectory(text)
add_subdirectory(gimps)
add_subdirectory(claims)
