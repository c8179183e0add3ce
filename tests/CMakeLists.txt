find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

# Without a toolkit, the tests that need one report themselves as skipped.
find_program(MUSAPORT_NVCC nvcc PATHS /usr/local/cuda/bin)
if(NOT MUSAPORT_NVCC)
  set(MUSAPORT_NVCC "")
endif()

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(musaport_tests ${sources})
target_include_directories(musaport_tests PRIVATE .)
target_link_libraries(musaport_tests PRIVATE
  musaport_cli musaport_public_names musaport_shim_generator GTest::gmock GTest::gtest_main)
target_compile_definitions(musaport_tests PRIVATE
  MUSAPORT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  MUSAPORT_NVCC="${MUSAPORT_NVCC}"
  MUSAPORT_CC="${CMAKE_C_COMPILER}"
  MUSAPORT_CXX="${CMAKE_CXX_COMPILER}")
# The tests wait on the product and on compilers, so optimising them only slows the build.
target_compile_options(musaport_tests PRIVATE -O0)
gtest_discover_tests(musaport_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
