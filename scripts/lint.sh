#!/usr/bin/env bash
# Checks format, lint and types. Needs build/compile_commands.json, which test.sh leaves.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

if apt_install clang-format-22 clang-tidy-22 shellcheck; then
  llvm_suffix=-22
else
  # clang-22 has the resource headers that clang-tidy reads.
  conda_install lint clang-22 clang-format=22 clang-tools=22 shellcheck
  llvm_suffix=
fi
set_up_python
python_tools=$toolchain/python/bin

# files GLOB...: the project's own, without translation fixtures and generated headers.
files() {
  git ls-files -z --cached --others --exclude-standard -- "$@" |
    grep -z -v -E '^tests/(cases|stored|fuzz/corpus|faults/[^/]+)/' |
    xargs -0 grep -L --null '^/\* Generated from ' || true
}

files '*.cpp' '*.h' '*.cu' '*.cuh' '*.mu' '*.muh' | xargs -0 "clang-format$llvm_suffix" --dry-run --Werror
files '*.sh' '*.bash' .ci/run shim/toolkit/bin/mcc | xargs -0 shellcheck --external-sources
files '*.py' | xargs -0 "$python_tools/ruff" check --quiet
files '*.py' | xargs -0 "$python_tools/ruff" format --check --quiet
files '*.py' ':!tests' | xargs -0 "$python_tools/mypy"
# Up to a dozen sources make one unit of the build, and share the time to parse LLVM's headers.
"run-clang-tidy$llvm_suffix" -p build -quiet -j "$(nproc)" -extra-arg=-Wno-error \
  -clang-tidy-binary "clang-tidy$llvm_suffix"

# A unit hides a source's missing includes, and these checks miss a source inside one. So each source
# is also parsed by itself. That is quick once the libraries' headers are precompiled.
alone='-*,misc-unused-*-decls,readability-redundant-preprocessor,bugprone-suspicious-include'
set_up_llvm
set_up_cuda
cmake --preset default -B build/per-file -DCMAKE_UNITY_BUILD=OFF "${cmake_options[@]}" >/dev/null
llvm_folder=$(sed -n 's/^MUSAPORT_LLVM_PREFIX:INTERNAL=//p' build/per-file/CMakeCache.txt)

# parse_alone NAME HEADERS GLOB...: parses the sources after the headers, which go to NAME.pch.
parse_alone() {
  local precompiled=$root/build/per-file/$1.pch
  tr ' ' '\n' <<<"$2" | sed 's/.*/#include <&>/' >"$precompiled.h"
  "$llvm_folder/bin/clang++" -std=c++20 -O2 -DNDEBUG -isystem "$llvm_folder/include" \
    -fpch-instantiate-templates -x c++-header "$precompiled.h" -o "$precompiled"
  files "${@:3}" |
    xargs -0 -r -n 8 -P "$(nproc)" "clang-tidy$llvm_suffix" -p build/per-file --quiet --checks="$alone" \
      --extra-arg={-Wno-error,-include-pch,"$precompiled",-Xclang,-fno-validate-pch}
}

standard='algorithm filesystem functional map mutex optional set string thread variant vector'
common="$standard llvm/ADT/BitVector.h llvm/ADT/SetVector.h llvm/ADT/StringExtras.h llvm/ADT/StringSet.h"
common+=' llvm/Support/FormatVariadic.h llvm/Support/JSON.h'
parse_alone standard "$standard" 'cpu/runtime/*.cpp' 'selftest/*.cpp'
parse_alone common "$common" 'translator/*.cpp' 'cpu/*.cpp' ':!translator/clang' ':!cpu/runtime'
parse_alone clang "$common clang/AST/ASTContext.h clang/AST/Attr.h clang/AST/ExprCXX.h clang/Lex/Preprocessor.h" \
  'translator/clang/*.cpp'
parse_alone tests "$common gmock/gmock.h" 'tests/*.cpp'
echo "Format, lint and types are clean."
