#!/usr/bin/env bash
# run.sh TARGET [SECONDS]: fuzzes one parser, after `cmake --preset fuzz` and its build. A target
# is a folder of corpus/. What fails lands in build-fuzz/found/; mend it, and move it to the corpus.
set -euo pipefail
cd "$(dirname "$0")/../.."

export FUZZ_TARGET=${1:?name a folder of tests/fuzz/corpus}
FUZZ_SCRATCH=$(mktemp -d)
export FUZZ_SCRATCH
trap 'rm -rf "$FUZZ_SCRATCH"' EXIT
mkdir -p build-fuzz/found "build-fuzz/grown/$1"
# LLVM's own libraries are not instrumented, so its allocators' poison would stay.
ASAN_OPTIONS=allow_user_poisoning=0 build-fuzz/bin/musaport-fuzz "-max_total_time=${2:-600}" \
  -max_len=2048 -timeout=10 "-artifact_prefix=build-fuzz/found/$1-" \
  "build-fuzz/grown/$1" "tests/fuzz/corpus/$1"
