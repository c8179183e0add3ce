#!/usr/bin/env bash
# Installs what is missing, builds musaport, and ports samples/.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

set_up_llvm
set_up_cuda || echo "warning: no CUDA toolkit. Translating needs none; the shim does." >&2
build_musaport musaport

printf '\n$ build/bin/musaport translate samples -o build/samples_musa\n'
build/bin/musaport translate samples -o build/samples_musa
printf '\nThe port is in build/samples_musa.\n'
