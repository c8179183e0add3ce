# One library for each folder. tests/layering_test.cpp holds the directions of their includes.
function(musaport_layer name)
  file(GLOB sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_library(musaport_${name} STATIC ${sources})
  target_include_directories(musaport_${name} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(musaport_${name} PUBLIC ${ARGN})
endfunction()

musaport_layer(base musaport_llvm Iconv::Iconv)
musaport_layer(rules musaport_base)
musaport_layer(scan musaport_base musaport_clang_lexer)
musaport_layer(passes musaport_rules musaport_scan)
musaport_layer(workspace musaport_base)
musaport_layer(report musaport_base)
musaport_layer(pipeline musaport_passes musaport_workspace musaport_report)
musaport_layer(cli musaport_pipeline cxxopts::cxxopts)
target_compile_definitions(musaport_cli PRIVATE MUSAPORT_VERSION="${PROJECT_VERSION}")

add_executable(musaport main.cpp)
target_link_libraries(musaport PRIVATE musaport_cli)

file(GLOB tables CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/rules/*.rules")
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/builtin_tables.cpp")
add_custom_command(OUTPUT "${embedded}"
  COMMAND "${CMAKE_COMMAND}" "-DRULES_DIR=${PROJECT_SOURCE_DIR}/rules" "-DOUTPUT=${embedded}"
          -P "${PROJECT_SOURCE_DIR}/cmake/EmbedRules.cmake"
  DEPENDS ${tables} "${PROJECT_SOURCE_DIR}/cmake/EmbedRules.cmake"
  VERBATIM)
target_sources(musaport_rules PRIVATE "${embedded}")
set_source_files_properties("${embedded}" PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

add_library(musaport_public_names STATIC devtools/public_names.cpp)
target_link_libraries(musaport_public_names PUBLIC musaport_base musaport_clang_tooling)
add_executable(list-cuda-names devtools/list_cuda_names.cpp)
target_link_libraries(list-cuda-names PRIVATE musaport_public_names)

add_library(musaport_shim_generator STATIC devtools/shim_generator.cpp)
target_link_libraries(musaport_shim_generator PUBLIC musaport_rules)
add_executable(generate-shim devtools/generate_shim.cpp)
target_link_libraries(generate-shim PRIVATE musaport_shim_generator musaport_workspace)
add_custom_target(update-shim COMMAND generate-shim "${PROJECT_SOURCE_DIR}/shim/include" VERBATIM)
