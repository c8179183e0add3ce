# Writes a header that defines MUSA's names as the values of this machine's CUDA macros, where the
# shim otherwise defines them as the macros' names. A program's `#define cudaX musaX` replaces CUDA's
# macro, so that a MUSA name which only pointed to it would be left with no value.
function(musaport_write_macro_values mcc shim header)
  set(probe "${header}.cpp")
  file(WRITE "${probe}" "")
  foreach(name cuda.h cuda_runtime.h math_constants.h cuda_bf16.h cublas_v2.h cublasLt.h cufft.h
               curand.h cusparse.h cusolverDn.h nccl.h)
    file(APPEND "${probe}" "#if __has_include(<${name}>)\n#include <${name}>\n#endif\n")
  endforeach()
  execute_process(COMMAND "${mcc}" -E -dM "${probe}" -o "${probe}.txt" RESULT_VARIABLE failed ERROR_QUIET)
  file(REMOVE "${probe}")
  if(failed)
    return()
  endif()

  # Numbers, names and expressions; not attributes, initializers or the compiler's own macros.
  file(STRINGS "${probe}.txt" definitions REGEX "^#define (cu|CU|nccl|NCCL)[A-Za-z0-9_]* [-A-Za-z0-9_()*+<~. ]+$")
  file(REMOVE "${probe}.txt")
  list(FILTER definitions EXCLUDE REGEX " +$|__attribute__|__device__|^#define [A-Z_]*(_VER_|_MAJOR|_MINOR|_PATCH)")
  foreach(definition IN LISTS definitions)
    string(REGEX MATCH "^#define ([^ ]+) (.*)" definition "${definition}")
    set(value_of_${CMAKE_MATCH_1} "${CMAKE_MATCH_2}")
  endforeach()

  set(version "${value_of_CUDART_VERSION}")
  set(text "#if (defined(CUDART_VERSION) && CUDART_VERSION == ${version}) || (defined(CUDA_VERSION) && CUDA_VERSION == ${version})\n")
  file(GLOB tables "${shim}/musaport/generated/names_*.h")
  foreach(table IN LISTS tables ITEMS "${shim}/musaport/generated/macros.h")
    file(STRINGS "${table}" aliases REGEX "^#define ")
    foreach(alias IN LISTS aliases)
      string(REGEX MATCH "^#define ([^ ]+) (.*)" alias "${alias}")
      set(musa ${CMAKE_MATCH_1})
      set(cuda ${CMAKE_MATCH_2})
      if(NOT DEFINED value_of_${cuda} OR cuda MATCHES "_VERSION")
        continue()
      endif()
      # Each is set once, so that a program's own later definition stays.
      if(table MATCHES "/macros\\.h$")
        string(APPEND text "#if defined(${cuda}) && !defined(${musa})\n")
      else()
        string(APPEND text "#if defined(${cuda}) && !defined(MUSAPORT_SET_${musa})\n"
                           "#define MUSAPORT_SET_${musa}\n#undef ${musa}\n")
      endif()
      string(APPEND text "#define ${musa} ${value_of_${cuda}}\n#endif\n")
    endforeach()
  endforeach()
  file(WRITE "${header}" "${text}#endif\n")
endfunction()
