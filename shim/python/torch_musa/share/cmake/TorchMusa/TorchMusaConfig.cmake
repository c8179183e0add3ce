# musaport's stand-in for torch_musa's package: the target torch_musa.
include(CMakeFindDependencyMacro)
get_filename_component(torch_musa_package "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
get_filename_component(torch_musa_toolkit "${torch_musa_package}/../.." ABSOLUTE)
find_dependency(Torch)
find_program(MUSAPORT_PYTHON NAMES ${Python_EXECUTABLE} ${Python3_EXECUTABLE} python3 REQUIRED)
if(TARGET torch_musa)
  return()
endif()

execute_process(COMMAND "${MUSAPORT_PYTHON}" "${torch_musa_package}/_headers.py"
                OUTPUT_VARIABLE torch_musa_flags COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" torch_musa_flags "${torch_musa_flags}")
add_library(torch_musa INTERFACE IMPORTED)
# As options and not as folders, they come before the folders of PyTorch's own targets.
target_compile_options(torch_musa INTERFACE "$<$<NOT:$<COMPILE_LANGUAGE:C>>:${torch_musa_flags}>")
target_include_directories(torch_musa INTERFACE "${torch_musa_toolkit}/include")
target_link_libraries(torch_musa INTERFACE torch "${torch_musa_toolkit}/lib/libmusart.so")
