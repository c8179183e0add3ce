# Builds tree-sitter with its Python grammar, as musaport_tree_sitter. Debian has no package of the
# grammar, so both come from their makers' source packages, through pip.
set(MUSAPORT_TREE_SITTER_SOURCES "${PROJECT_BINARY_DIR}/tree-sitter" CACHE PATH
    "A folder for the two archives. Put them there to build without a network.")

# tree_sitter_source(REQUIREMENT FOLDER SHA256)
function(tree_sitter_source requirement folder checksum)
  set(archive "${MUSAPORT_TREE_SITTER_SOURCES}/${folder}.tar.gz")
  if(NOT EXISTS "${archive}")
    # While pip builds the wheel, its own Python is the one that has pip.
    if(SKBUILD)
      set(MUSAPORT_PYTHON "${Python_EXECUTABLE}")
    endif()
    find_program(MUSAPORT_PYTHON python3 HINTS "${PROJECT_SOURCE_DIR}/.toolchain/python/bin" REQUIRED)
    string(REGEX REPLACE "==.*" "" name "${requirement}")
    execute_process(
      COMMAND "${MUSAPORT_PYTHON}" -m pip download --quiet --disable-pip-version-check --no-deps
              --no-binary ${name} --dest "${MUSAPORT_TREE_SITTER_SOURCES}" ${requirement}
      COMMAND_ERROR_IS_FATAL ANY)
  endif()
  file(SHA256 "${archive}" found)
  if(NOT found STREQUAL checksum)
    message(FATAL_ERROR "${archive} has the checksum ${found}, and not ${checksum}.")
  endif()
  if(NOT EXISTS "${PROJECT_BINARY_DIR}/tree-sitter/${folder}")
    file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${PROJECT_BINARY_DIR}/tree-sitter")
  endif()
endfunction()

tree_sitter_source(tree-sitter==0.24.0 tree-sitter-0.24.0
                   abd95af65ca2f4f7eca356343391ed669e764f37748b5352946f00f7fc78e734)
tree_sitter_source(tree-sitter-python==0.23.6 tree_sitter_python-0.23.6
                   354bfa0a2f9217431764a631516f85173e9711af2c13dbd796a8815acfe505d9)

set(runtime "${PROJECT_BINARY_DIR}/tree-sitter/tree-sitter-0.24.0/tree_sitter/core/lib")
set(grammar "${PROJECT_BINARY_DIR}/tree-sitter/tree_sitter_python-0.23.6/src")
# The grammar's archive leaves out the runtime's headers that it includes.
file(COPY "${runtime}/src/alloc.h" "${runtime}/src/array.h" "${runtime}/src/parser.h" "${runtime}/src/ts_assert.h"
     DESTINATION "${grammar}/tree_sitter")
add_library(musaport_tree_sitter STATIC "${runtime}/src/lib.c" "${grammar}/parser.c" "${grammar}/scanner.c")
target_include_directories(musaport_tree_sitter SYSTEM PUBLIC "${runtime}/include" PRIVATE "${runtime}/src")
# It is not ours to lint, or to hold to our warnings.
set_target_properties(musaport_tree_sitter PROPERTIES COMPILE_OPTIONS -w UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_compile_definitions(musaport_tree_sitter PRIVATE TREE_SITTER_REUSE_ALLOCATOR)
