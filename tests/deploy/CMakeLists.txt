# The other scripts in this folder need root and other programs, and are run by hand.
bydiv_test(deploy_test SOURCES manual_and_completion_test.cpp LIBRARIES bydiv_harness)
add_test(NAME Build.PassesOverAnOldNvcc COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/old-nvcc)
