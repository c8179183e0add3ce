#!/usr/bin/env bash
# Builds and runs the conformance program. It needs only nvcc, and arguments go to mcc.
# Exit status: 0 passed, 1 failed, 77 the host checks passed and there is no GPU for the rest.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT

"$here/../../shim/toolkit/bin/mcc" -O1 -w "$here/main.mu" -lmusart -o "$build/conformance" "$@"
"$build/conformance"
