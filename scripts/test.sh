#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the tests. Arguments go to ctest.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

set_up_llvm
set_up_cuda
set_up_python
set_up_pytorch || echo "warning: without PyTorch, the test that runs an extension is skipped." >&2
apt_install chromium || echo "warning: without Chromium, the HTML tests are skipped." >&2
apt_install gdb || echo "warning: without gdb, the test that debugs a kernel is skipped." >&2
apt_install clang-14 || echo "warning: without Clang 14, the tests of what mcc refuses are skipped." >&2
apt_install ccache || echo "warning: without ccache, the test of a compiler launcher is skipped." >&2
build_musaport all
ctest --preset default --parallel "$(nproc)" "$@"
