#!/usr/bin/env bash
# gpu_check.sh DIR: packs every check that needs an NVIDIA GPU into the new folder DIR. It holds
# sources, the stand-in toolkit and run.sh, which needs only nvcc and a card.
# MUSAPORT_BIN names the folder of musaport and ptx-check (default: build/bin).
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
bin=$(realpath "${MUSAPORT_BIN:-$root/build/bin}")
ptx=$root/selftest/ptx
mkdir "${1:?name a new folder}"
cd "$1"

# port NAME FILE...: puts the files into cuda/NAME, and their port into musa/NAME. Each check is
# ported apart, since one PTX statement can change how others are lowered.
port() {
  mkdir -p "cuda/$1"
  (($# == 1)) || cp -r "${@:2}" "cuda/$1"
  "$bin/musaport" translate "cuda/$1" -o "musa/$1" --fail-on error -l ERROR
}

cp -rL "$root/shim/toolkit" "$root/selftest/conformance" "$root/tests/cpu" \
  "$bin/../lib/musaport-selftest/numbers" .
cp "$bin/ptx-check" "$ptx/forms.txt" "$ptx/runner.h" "$root/tests/gpu/run.sh" .
{
  echo conformance
  echo numbers
  port samples "$root"/samples/*
  for sample in "$root"/samples/*.cu; do echo "sample:$(basename "$sample" .cu)"; done
  for group in $(sed -n 's/^\[\(.*\)\]$/\1/p' forms.txt | xargs); do
    mkdir -p "cuda/$group"
    ./ptx-check forms.txt "$group" >"cuda/$group/forms.cu"
    port "$group"
    echo "forms:$group"
  done
  port matrix "$ptx/matrix/matrix.cu" "$ptx/matrix/check.h"
  echo program:matrix
  for program in statements copies state threads barriers wmma tensor_maps libcu_copies warpgroups narrow; do
    port "$program" "$ptx/$program.cu" "$ptx/self_check.h"
    echo "program:$program"
  done
  port card "$root"/tests/gpu/card/* "$ptx/self_check.h"
  echo program:card
  printf 'cpu:%s\n' threads warps runtime simd random primitives casts graphs driver blas algebra algorithms
} >checks.txt
