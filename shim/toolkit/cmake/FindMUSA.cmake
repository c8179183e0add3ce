# find_package(MUSA) for both of musaport's toolkits: musa_add_library, musa_add_executable,
# musa_compile and musa_include_directories.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)

set(_musa_module_path "${CMAKE_MODULE_PATH}")
set(CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
find_package(MUSAToolkit QUIET MODULE)
set(CMAKE_MODULE_PATH "${_musa_module_path}")

set(MUSA_TOOLKIT_ROOT_DIR "${MUSAToolkit_LIBRARY_ROOT}")
set(MUSA_TOOLKIT_INCLUDE "${MUSAToolkit_INCLUDE_DIR}")
set(MUSA_MCC_EXECUTABLE "${MUSAToolkit_MCC_EXECUTABLE}")
set(MUSA_INCLUDE_DIRS "${MUSAToolkit_INCLUDE_DIRS}")
set(MUSA_LIBRARIES "${MUSA_musart_LIBRARY}")
set(MUSA_VERSION "${MUSAToolkit_VERSION}")
set(MUSA_VERSION_STRING "${MUSAToolkit_VERSION}")
set(MUSA_VERSION_MAJOR "${MUSAToolkit_VERSION_MAJOR}")
set(MUSA_VERSION_MINOR "${MUSAToolkit_VERSION_MINOR}")

find_package_handle_standard_args(MUSA
  REQUIRED_VARS MUSA_TOOLKIT_ROOT_DIR MUSA_LIBRARIES
  VERSION_VAR MUSA_VERSION
  REASON_FAILURE_MESSAGE "${MUSAPORT_NOT_FOUND_REASON}")

macro(musa_include_directories)
  foreach(_musa_folder IN ITEMS ${ARGN})
    get_filename_component(_musa_folder "${_musa_folder}" ABSOLUTE)
    list(APPEND MUSA_MCC_INCLUDE_DIRS "${_musa_folder}")
  endforeach()
endmacro()

# mcc's flags for this build type. An element that holds several flags is split.
function(_musa_flags result)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}")
  if(CMAKE_CXX_STANDARD)
    list(APPEND flags -std=c++${CMAKE_CXX_STANDARD})
  endif()
  foreach(flag IN LISTS MUSA_MCC_FLAGS MUSA_MCC_FLAGS_${type} ARGN)
    if(flag MATCHES "^ | -|^-x ")
      separate_arguments(flag UNIX_COMMAND "${flag}")
    endif()
    list(APPEND flags ${flag})
  endforeach()
  list(TRANSFORM MUSA_MCC_INCLUDE_DIRS PREPEND -I)
  set(${result} ${flags} ${MUSA_MCC_INCLUDE_DIRS} -fPIC PARENT_SCOPE)
endfunction()

# Adds a command for each MUSA source among ARGN. Gives the objects, and the other sources.
function(_musa_wrap name flags objects_result others_result)
  set(objects "")
  set(others "")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.musa")
  file(MAKE_DIRECTORY "${folder}")
  foreach(source IN LISTS ARGN)
    get_source_file_property(format "${source}" MUSA_SOURCE_PROPERTY_FORMAT)
    get_source_file_property(is_header "${source}" HEADER_FILE_ONLY)
    if(is_header OR NOT (source MATCHES "\\.[mc]u$" OR format STREQUAL "OBJ"))
      list(APPEND others "${source}")
      continue()
    endif()
    get_filename_component(path "${source}" ABSOLUTE)
    get_filename_component(file "${source}" NAME)
    # Sources in different folders can share a name.
    string(MD5 digest "${path}")
    string(SUBSTRING "${digest}" 0 8 digest)
    set(object "${folder}/${file}.${digest}.o")
    set(comment "Building MUSA object for ${source}")
    if(MUSA_VERBOSE_BUILD)
      string(APPEND comment " with ${MUSA_MCC_EXECUTABLE}")
    endif()
    add_custom_command(OUTPUT "${object}"
      COMMAND "${MUSA_MCC_EXECUTABLE}" "${flags}" -MD -MF "${object}.d" -c -x musa "${path}"
              -o "${object}"
      DEPENDS "${path}" DEPFILE "${object}.d" COMMENT "${comment}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects "${object}")
  endforeach()
  set(${objects_result} "${objects}" PARENT_SCOPE)
  set(${others_result} "${others}" PARENT_SCOPE)
endfunction()

function(_musa_add_target command name)
  cmake_parse_arguments(arg "" "" OPTIONS ${ARGN})
  _musa_flags(flags ${arg_OPTIONS})
  set(includes "$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>")
  list(APPEND flags "$<$<BOOL:${includes}>:-I$<JOIN:${includes},$<SEMICOLON>-I>>"
                    "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>")
  # Keywords such as SHARED pass through with the other sources.
  _musa_wrap(${name} "${flags}" objects others ${arg_UNPARSED_ARGUMENTS})
  if(objects AND ("-fgpu-rdc" IN_LIST flags OR "-dc" IN_LIST flags))
    set(linked "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.musa/device-link.o")
    add_custom_command(OUTPUT "${linked}"
      COMMAND "${MUSA_MCC_EXECUTABLE}" -dlink ${objects} -o "${linked}" DEPENDS ${objects} VERBATIM)
    list(APPEND objects "${linked}")
  endif()
  cmake_language(CALL ${command} ${name} ${others} ${objects})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  # As properties, so that the project may use either form of target_link_libraries.
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES MUSA::musart)
  set_property(TARGET ${name} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${MUSA_LIBRARIES})
endfunction()

function(musa_add_library name)
  _musa_add_target(add_library ${name} ${ARGN})
endfunction()

function(musa_add_executable name)
  _musa_add_target(add_executable ${name} ${ARGN})
endfunction()

function(musa_compile result)
  cmake_parse_arguments(arg "STATIC;SHARED;MODULE" "" OPTIONS ${ARGN})
  _musa_flags(flags ${arg_OPTIONS})
  get_directory_property(includes INCLUDE_DIRECTORIES)
  get_directory_property(definitions COMPILE_DEFINITIONS)
  list(TRANSFORM includes PREPEND -I)
  list(TRANSFORM definitions PREPEND -D)
  list(APPEND flags ${includes} ${definitions})
  # One source may be compiled twice with different flags.
  string(MD5 digest "${flags}")
  _musa_wrap(musa_compile_${digest} "${flags}" objects others ${arg_UNPARSED_ARGUMENTS})
  set(${result} "${objects}" PARENT_SCOPE)
endfunction()

cmake_policy(POP)
