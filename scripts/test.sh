#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the tests. Arguments go to ctest.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

set_up_llvm
set_up_cuda
set_up_python

# lacks TOOL TESTS: a warning, or with MUSAPORT_NEEDS_TOOLS, which CI sets, the end.
lacks() {
  if [[ -n ${MUSAPORT_NEEDS_TOOLS:-} ]]; then
    echo "error: $1 cannot be installed, and MUSAPORT_NEEDS_TOOLS is set." >&2
    exit 1
  fi
  echo "warning: without $1, $2 skipped." >&2
}

set_up_pytorch || lacks PyTorch "the tests that run an extension are"
apt_install chromium || lacks Chromium "the HTML tests are"
apt_install gdb || lacks gdb "the test that debugs a kernel is"
apt_install clang-14 || lacks "Clang 14" "the tests of what mcc refuses are"
apt_install ccache || lacks ccache "the test of a compiler launcher is"
build_musaport all
ctest --preset default --parallel "$(nproc)" "$@"
