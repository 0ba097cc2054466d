add_library(bydiv_kernels STATIC
  cpu/cpu_engine.cpp
  no_cuda.cpp
  walk.cpp
)
target_compile_options(bydiv_kernels PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O2>)
target_link_libraries(bydiv_kernels PUBLIC bydiv_common PRIVATE Threads::Threads)
