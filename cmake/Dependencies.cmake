# Finds LLVM, Clang and cxxopts, and wraps them as musaport_llvm and musaport_clang_*.

# LLVM's package accepts only an exact minor version, and 22.1 is the release series of 22.
find_package(LLVM 22.1 REQUIRED CONFIG PATHS /usr/lib/llvm-22)
find_package(Clang REQUIRED CONFIG HINTS "${LLVM_LIBRARY_DIR}/cmake/clang" NO_DEFAULT_PATH)
find_package(cxxopts 3 REQUIRED CONFIG)
find_package(Iconv REQUIRED)
find_package(Threads REQUIRED)

add_library(musaport_llvm INTERFACE)
target_include_directories(musaport_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
# Clang's libraries bring the shared LLVM where there is one, and a second copy must not join it.
target_link_libraries(musaport_llvm INTERFACE
  $<IF:$<BOOL:${LLVM_LINK_LLVM_DYLIB}>,LLVM,LLVMSupport> Threads::Threads)

add_library(musaport_clang_lexer INTERFACE)
target_link_libraries(musaport_clang_lexer INTERFACE clangLex clangBasic musaport_llvm)

add_library(musaport_clang_tooling INTERFACE)
target_link_libraries(musaport_clang_tooling INTERFACE
  $<IF:$<BOOL:${CLANG_LINK_CLANG_DYLIB}>,clang-cpp,clangTooling> musaport_llvm)
target_compile_definitions(musaport_clang_tooling INTERFACE
  MUSAPORT_CLANG_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
