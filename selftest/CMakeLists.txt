# The sources that `musaport selftest` ports, put together in the build folder. Each folder is one
# check. The tests run the same programs, so a card runs what the CPU toolkit runs in CI.
set(destination lib/musaport-selftest)
set(folder "${PROJECT_BINARY_DIR}/${destination}")

# The model of PTX's instructions. MPFR is linked in, so that it can be taken to a machine with a GPU.
find_path(MPFR_INCLUDE_DIR mpfr.h REQUIRED)
find_library(MPFR_ARCHIVE NAMES libmpfr.a mpfr REQUIRED)
find_library(GMP_ARCHIVE NAMES libgmp.a gmp REQUIRED)
file(GLOB ptx_sources CONFIGURE_DEPENDS "ptx/*.cpp")
add_executable(ptx-check ${ptx_sources})
target_include_directories(ptx-check SYSTEM PRIVATE "${MPFR_INCLUDE_DIR}")
target_link_libraries(ptx-check PRIVATE "${MPFR_ARCHIVE}" "${GMP_ARCHIVE}" ${CMAKE_DL_LIBS})

function(musaport_check name)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME copy)
    configure_file("${file}" "${folder}/${name}/${copy}" COPYONLY)
  endforeach()
endfunction()

musaport_check(. Makefile run_check.sh)
musaport_check(assumptions assumptions.mu "expect.muh")
# CUDA's error bounds, as a header.
set(accuracy "${PROJECT_SOURCE_DIR}/rules/properties/accuracy.rules")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${accuracy}")
file(STRINGS "${accuracy}" bounds REGEX "^accuracy\t[^\t]+\t[0-9]+")
list(TRANSFORM bounds REPLACE "^accuracy\t([^\t]+)\t([0-9]+).*" "  {\"\\1\", \\2},")
list(JOIN bounds "\n" bounds)
file(CONFIGURE OUTPUT "${folder}/numbers/bounds.h" CONTENT
  "struct Bound { const char *name; int ulps; };\nconst Bound cudasBounds[] = {\n${bounds}\n};\n")
musaport_check(numbers numbers.mu "expect.muh")
musaport_check(warps "warps.mu" "expect.muh")
file(GLOB conformance CONFIGURE_DEPENDS "conformance/*.mu*")
musaport_check(math ${conformance})
foreach(name statements copies state threads barriers wmma tensor_maps libcu_copies warpgroups narrow)
  musaport_check(${name} "ptx/${name}.cu" "ptx/self_check.h")
endforeach()
musaport_check(matrix "ptx/matrix/matrix.cu" "ptx/matrix/check.h")

set(forms "${CMAKE_CURRENT_SOURCE_DIR}/ptx/forms.txt")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${forms}")
file(STRINGS "${forms}" groups REGEX "^\\[[a-z0-9]+\\]$")
foreach(heading IN LISTS groups)
  string(REGEX MATCH "[a-z0-9]+" group "${heading}")
  set(check "${folder}/ptx-${group}")
  musaport_check(ptx-${group} recorded_forms.h "ptx/runner.h")
  add_custom_command(OUTPUT "${check}/forms.cu" "${check}/values.txt"
    COMMAND ptx-check "${forms}" ${group} --record "${check}"
    DEPENDS ptx-check "${forms}"
    VERBATIM)
  list(APPEND recorded "${check}/forms.cu")
endforeach()
add_custom_target(musaport_selftest DEPENDS ${recorded})
add_dependencies(musaport musaport_selftest)

install(DIRECTORY "${folder}/" DESTINATION ${destination})
