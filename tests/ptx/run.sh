#!/usr/bin/env bash
# Runs what build.sh has put beside it: each lowering against the model, and against its asm.
# Exit status: 0 passed, 1 failed, 77 no GPU.
cd "$(dirname "$0")" || exit 1
worst=0
run() {
  "$@"
  local status=$?
  ((status != 77)) || exit 77
  ((status == 0)) || worst=1
}

for program in *-asm *-lowered; do
  printf '%s: ' "$program"
  run "./$program"
done
for lowered in *-lowered.so; do
  group=${lowered%-lowered.so}
  original=$group-asm.so
  [[ -e $original ]] || original=$lowered
  printf '%s: ' "$group"
  run ./ptx-check forms.txt "$group" "./$lowered" "./$original"
done
exit "$worst"
