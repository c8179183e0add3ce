cmake_minimum_required(VERSION 3.25)
project(musaport VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

option(MUSAPORT_TESTS "Build the tests" ON)
option(MUSAPORT_WERROR "Treat compiler warnings as errors" OFF)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers
                    $<$<BOOL:${MUSAPORT_WERROR}>:-Werror>)

include(Dependencies)
add_subdirectory(translator)
add_subdirectory(shim)

if(MUSAPORT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
