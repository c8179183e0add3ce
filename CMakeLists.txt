cmake_minimum_required(VERSION 3.25)
project(musaport VERSION 0.3.0 LANGUAGES NONE)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

# Through FetchContent, a project gets the shim alone, and needs no LLVM.
option(MUSAPORT_TRANSLATOR "Build the program" ${PROJECT_IS_TOP_LEVEL})
option(MUSAPORT_TESTS "Build the tests" ON)
option(MUSAPORT_FUZZ "Build the fuzzer, which needs Clang; see the preset fuzz" OFF)
option(MUSAPORT_WERROR "Treat compiler warnings as errors" OFF)

add_subdirectory(shim)
if(NOT MUSAPORT_TRANSLATOR)
  return()
endif()

enable_language(C CXX)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers
                    $<$<BOOL:${MUSAPORT_WERROR}>:-Werror>)
# In a unity build, GCC would otherwise stop inlining partway through each unit.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200>)
include(Dependencies)
include(TreeSitter)
add_subdirectory(translator)
add_subdirectory(cpu)
add_subdirectory(selftest)

if(MUSAPORT_FUZZ)
  add_executable(musaport-fuzz tests/fuzz/main.cpp tests/fuzz/targets.cpp)
  target_link_libraries(musaport-fuzz PRIVATE musaport_pipeline)
  target_include_directories(musaport-fuzz PRIVATE tests)
  target_link_options(musaport-fuzz PRIVATE -fsanitize=fuzzer)
  musaport_link_shared(musaport-fuzz)
endif()

include(Packaging)

if(MUSAPORT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
