#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the tests. Arguments go to ctest.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

set_up_llvm
set_up_cuda
build_musaport all
ctest --preset default --parallel "$(nproc)" "$@"
