#!/usr/bin/env bash
# Builds and runs the conformance program. Arguments go to mcc. That is the stand-in's, which needs
# only nvcc, unless MCC names another, such as the CPU toolkit's.
# Exit status: 0 passed, 1 failed, 77 the host checks passed and there is no GPU for the rest.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT

"${MCC:-$here/../../shim/toolkit/bin/mcc}" -O1 -w "$here/main.mu" -lmusart -o "$build/conformance" "$@"
"$build/conformance"
