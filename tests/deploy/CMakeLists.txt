# The slow checks, which need root and servers, are behind tests/deploy/run.
bydiv_test(deploy_test SOURCES presets_test.cpp shell_test.cpp LIBRARIES bydiv_harness)
