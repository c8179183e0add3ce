# The shim and the stand-in toolkit. This folder also configures and installs alone, without LLVM.
cmake_minimum_required(VERSION 3.20)
project(musaport_shim VERSION 0.1.0 LANGUAGES NONE)

# Not include/ and bin/ of the prefix: the shim has headers named like CUDA's, and a `clang`.
set(destination lib/musaport)
set(toolkit "${CMAKE_BINARY_DIR}/${destination}")

add_library(musaport_shim INTERFACE)
add_library(musaport::shim ALIAS musaport_shim)
# Not a system folder, so that it comes before CUDA's on the include path.
set_target_properties(musaport_shim PROPERTIES EXPORT_NAME shim IMPORTED_NO_SYSTEM ON)
target_include_directories(musaport_shim INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${destination}/include>")
target_compile_options(musaport_shim INTERFACE
  "$<$<COMPILE_LANGUAGE:CUDA>:--pre-include=musaport/prelude.h>")

# The toolkit is put together in the build folder, because lib/ links to this machine's CUDA.
file(REMOVE_RECURSE "${toolkit}")
file(COPY toolkit/bin toolkit/cmake toolkit/libexec python DESTINATION "${toolkit}" PATTERN __pycache__ EXCLUDE)
file(MAKE_DIRECTORY "${toolkit}/lib" "${toolkit}/include")
file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/include" include/*)
foreach(header IN LISTS headers)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/include/${header}" "${toolkit}/include/${header}" SYMBOLIC)
endforeach()
file(GLOB_RECURSE copied CONFIGURE_DEPENDS toolkit/* python/*.py python/*.cmake)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${copied})

find_program(MUSAPORT_NVCC NAMES $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin)
if(MUSAPORT_NVCC)
  file(WRITE "${toolkit}/libexec/nvcc-path" "${MUSAPORT_NVCC}\n")
  include(toolkit/cmake/MusaportLibraries.cmake)
  musaport_forward_cuda_headers("${toolkit}/bin/mcc" "${toolkit}/include")
  include(MacroValues.cmake)
  set(macro_values "${toolkit}/include/musaport_macro_values.h")
  musaport_write_macro_values("${toolkit}/bin/mcc" "${CMAKE_CURRENT_SOURCE_DIR}/include" "${macro_values}")
  install(FILES "${macro_values}" DESTINATION ${destination}/include OPTIONAL)
  musaport_ask_mcc("${toolkit}/bin/mcc" --print-cuda-folders=lib folders)
  foreach(name IN LISTS MUSAPORT_LIBRARY_NAMES)
    musaport_find_library("${toolkit}/bin/mcc" "${folders}" ${name} library)
    if(NOT library)
      continue()
    endif()
    get_filename_component(extension "${library}" LAST_EXT)
    file(CREATE_LINK "${library}" "${toolkit}/lib/lib${name}${extension}" SYMBOLIC)
    # Programs record CUDA's names, and must find them when only this folder is on the loader's
    # path. The driver's stub must never be loaded.
    file(GLOB versions "${library}.*")
    list(FILTER versions EXCLUDE REGEX /stubs/)
    foreach(version IN LISTS versions)
      get_filename_component(file "${version}" NAME)
      file(CREATE_LINK "${version}" "${toolkit}/lib/${file}" SYMBOLIC)
    endforeach()
  endforeach()
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(musaport-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(DIRECTORY include "${toolkit}/bin" "${toolkit}/cmake" "${toolkit}/libexec" "${toolkit}/lib" python
        DESTINATION ${destination} USE_SOURCE_PERMISSIONS)
install(TARGETS musaport_shim EXPORT musaport-targets)
install(EXPORT musaport-targets NAMESPACE musaport:: DESTINATION lib/cmake/musaport)
install(FILES musaport-config.cmake "${CMAKE_CURRENT_BINARY_DIR}/musaport-config-version.cmake"
        DESTINATION lib/cmake/musaport)
