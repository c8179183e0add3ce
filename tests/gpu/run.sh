#!/usr/bin/env bash
# run.sh [PATTERN]: builds and runs the checks that scripts/gpu_check.sh has packed beside it, or
# those whose names in checks.txt match, and prints a table. Their messages go to results/.
# ARCH names the card (default: 90). The forms of sm_100 run as asm only with ARCH=100a or later.
# Exit status: 0 passed, 1 failed, 77 all built and there is no GPU.
set -uo pipefail
cd "$(dirname "$0")" || exit 1
arch=${ARCH:-90}

# The stand-in mcc takes CUDA sources too, so both sides of a comparison get the same command.
mcc() { CUDAARCHS=$arch-real toolkit/bin/mcc -w -I. "$@"; }
limited() { timeout "${LIMIT:-240}" "$@"; }

# Each lowering against the model of the ISA, and against its asm.
forms() {
  local library=(-shared -fPIC) original=$2-asm.so
  mcc "${library[@]}" "musa/$1/forms.mu" -o "$2-lowered.so" || return
  if [[ $1 != sm100 || $arch == 1??[af] ]]; then
    mcc "${library[@]}" "cuda/$1/forms.cu" -o "$original" || return
  else
    arch=100a mcc -c "cuda/$1/forms.cu" -o "$2.o" || return
    original=$2-lowered.so
  fi
  limited ./ptx-check forms.txt "$1" "$2-lowered.so" "$original"
}

# A program that checks itself: as it was written, as NVIDIA gets its port, and as MUSA does.
# AS_WRITTEN leaves out what only a lowering does.
program() {
  mcc -DAS_WRITTEN "cuda/$1/$1.cu" -o "$2-asm" && mcc -DAS_WRITTEN "musa/$1/$1.mu" -o "$2-port" &&
    mcc -DMUSAPORT_AS=310 "musa/$1/$1.mu" -o "$2-lowered" || return
  local form status=0
  for form in asm port lowered; do
    printf '%s: ' "$form"
    limited "$2-$form" || status=$?
  done
  return "$status"
}

sample() { mcc -O2 "musa/samples/$1.mu" -o "$2" && limited "$2"; }
conformance() { mcc -O1 conformance/main.mu -o "$2" && limited "$2"; }
# What the CPU toolkit is tested for must hold on a card too.
cpu() { mcc -march=native "cpu/$1.mu" -lmurand -o "$2" && limited "$2"; }

check() {
  local stem=results/${1/:/-} result
  case ${1%:*} in
  forms) forms "${1#*:}" "$stem" ;;
  program) program "${1#*:}" "$stem" ;;
  sample) sample "${1#*:}" "$stem" ;;
  conformance) conformance "" "$stem" ;;
  cpu) cpu "${1#*:}" "$stem" ;;
  *) false ;;
  esac >"$stem.log" 2>&1
  case $? in
  0) result=passed ;;
  77) result='NO GPU' ;;
  124) result='FAILED: timed out' ;;
  *) result=FAILED ;;
  esac
  printf '| %s | %s | %s |\n' "$1" "$result" "$(tail -n 1 "$stem.log")" | tee -a results/table
}

rm -rf results
mkdir results
mapfile -t checks < <(grep -E -e "${1:-}" checks.txt)
((${#checks[@]} > 0)) || { echo "run.sh: no check in checks.txt matches '${1:-}'" >&2 && exit 1; }
printf '| Check | Result | Last message |\n|---|---|---|\n'
for name in "${checks[@]}"; do
  (($(jobs -r | wc -l) < $(nproc))) || wait -n
  check "$name" &
done
wait
! grep -q '^| [^|]* | FAILED' results/table || exit 1
! grep -q '^| [^|]* | NO GPU' results/table || exit 77
