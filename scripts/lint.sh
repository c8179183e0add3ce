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
  git ls-files -z --cached --others --exclude-standard -- "$@" ':!tests/cases' ':!tests/stored' ':!tests/fuzz/corpus' ':!tests/faults/*/*' |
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

# may_be_flagged FILE: it has a conditional, includes a source, or seems not to use a name that a
# using-declaration or a namespace alias brings in.
may_be_flagged() {
  grep -qE '^\s*#\s*(if|include.*\.c(c|pp|xx)?[">])' "$1" && return
  local name
  while read -r name; do
    grep -vE '^\s*(//|using\s[^=]*$|namespace\s)' "$1" | grep -E "(^|[^:[:alnum:]_])$name\b" >/dev/null || return 0
  done < <(sed -nE '/^\s*using (namespace|enum) /d; s/^\s*using [^=]*::(\w+);/\1/p; s/^\s*namespace (\w+) =.*/\1/p' "$1")
  return 1
}

# These checks miss a source inside a unit, so the sources that they could flag are read alone.
alone='-*,misc-unused-*-decls,readability-redundant-preprocessor,bugprone-suspicious-include'
set_up_llvm
set_up_cuda
cmake --preset default -B build/per-file -DCMAKE_UNITY_BUILD=OFF "${cmake_options[@]}" >/dev/null
files 'translator/*.cpp' 'cpu/*.cpp' 'selftest/*.cpp' 'tests/*.cpp' |
  while IFS= read -r -d '' file; do
    if may_be_flagged "$file"; then printf '%s\0' "$file"; fi
  done |
  xargs -0 -r -n 1 -P "$(nproc)" "clang-tidy$llvm_suffix" -p build/per-file --quiet \
    --checks="$alone" --extra-arg=-Wno-error
echo "Format, lint and types are clean."
