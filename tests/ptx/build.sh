#!/usr/bin/env bash
# build.sh BIN OUT: ports the PTX checks and builds them for a GPU, beside their originals. BIN holds
# musaport and ptx-check. OUT/run.sh then runs them, and needs only the driver.
# ARCH names the card (default: sm_90). The forms of sm_100 run as asm only with ARCH=sm_100a or later.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
bin=$(realpath "$1")
arch=${ARCH:-sm_90}
nvcc=${CUDACXX:-nvcc}
mkdir -p "$2/cuda"
cd "$2"

mapfile -t groups < <(sed -n 's/^\[\(.*\)\]$/\1/p' "$here/forms.txt")
cp "$bin/ptx-check" "$here/forms.txt" "$here/run.sh" .
# These check themselves. Each is ported apart, since one statement can change how others are lowered.
programs=(statements copies state threads wmma)
for program in "${programs[@]}"; do
  mkdir -p "$program-cuda"
  cp "$here/$program.cu" "$here/self_check.h" "$program-cuda/"
done
programs+=(matrix)
mkdir -p matrix-cuda
cp "$here/matrix/matrix.cu" "$here/matrix/check.h" matrix-cuda/
for group in "${groups[@]}"; do
  ./ptx-check forms.txt "$group" >"cuda/$group.cu"
done
"$bin/musaport" translate cuda -o musa --fail-on error

compile() { "$nvcc" -x cu -std=c++17 -w -I"$here" "$@"; }
shim=(-I"$here/../../shim/include" -include musaport/prelude.h)
library=(-shared -Xcompiler -fPIC)
for group in "${groups[@]}"; do
  compile -arch="$arch" "${library[@]}" "${shim[@]}" "musa/$group.mu" -o "$group-lowered.so"
  if [[ $group != sm100 || $arch == sm_1??[af] ]]; then
    compile -arch="$arch" "${library[@]}" "cuda/$group.cu" -o "$group-asm.so"
  else
    compile -arch=sm_100a -cubin "cuda/$group.cu" -o "$group.cubin"
  fi
done
for program in "${programs[@]}"; do
  "$bin/musaport" translate "$program-cuda" -o "$program-musa" --fail-on error 2>"$program.log"
  compile -arch="$arch" "$program-cuda/$program.cu" -o "$program-asm"
  compile -arch="$arch" "${shim[@]}" -DMUSAPORT_AS=310 "$program-musa/$program.mu" -o "$program-lowered"
done
