# The samples as a CUDA project. `musaport translate samples` ports this file too.
cmake_minimum_required(VERSION 3.20)
project(samples LANGUAGES CXX CUDA)

set(CMAKE_CUDA_STANDARD 17)

file(GLOB sources CONFIGURE_DEPENDS *.cu)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  set_target_properties(${name} PROPERTIES CUDA_ARCHITECTURES "80;90")
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall>)
endforeach()
