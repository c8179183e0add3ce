#!/usr/bin/env bash
# run.sh [PATTERN]: builds and runs the checks that scripts/gpu_check.sh has packed beside it, or
# those whose names in checks.txt match, and prints a table. Their messages go to results/.
# ARCH names the card (default: 90). The forms of sm_100 run as asm only with ARCH=100a or later,
# wgmma only with 90 or 90a, and fp6 and fp4 in mma only with 120a. Elsewhere their asm is compiled.
# After DEADLINE seconds (default: 520) it stops, so checks.txt has the most important first.
# REHEARSE names the CPU toolkit's folder, to run all but the asm without nvcc or a card.
# Exit status: 0 passed, 1 failed or ran out of time, 77 all built and there is no GPU.
set -uo pipefail
cd "$(dirname "$0")" || exit 1
arch=${ARCH:-90}
deadline=${DEADLINE:-520}

# Runs a command for at most LIMIT seconds, and not past the deadline.
limited() {
  local left=$((deadline - SECONDS))
  ((left > 0)) || return 124
  timeout "$((left < ${LIMIT:-240} ? left : ${LIMIT:-240}))" "$@"
}
# The stand-in mcc takes CUDA sources too, so both sides of a comparison get the same command.
mcc() { LIMIT=$deadline CUDAARCHS=$arch-real limited "${REHEARSE:-toolkit}/bin/mcc" -w -I. "$@"; }

# Each lowering against the model of the ISA, and against its asm.
forms() {
  local library=(-shared -fPIC) original=$2-lowered.so
  mcc "${library[@]}" "musa/$1/forms.mu" -o "$2-lowered.so" || return
  if [[ -n ${REHEARSE:-} ]]; then
    :
  elif [[ $1 != sm100 || $arch == 1??[af] ]]; then
    original=$2-asm.so
    mcc "${library[@]}" "cuda/$1/forms.cu" -o "$original" || return
  else
    arch=100a mcc -c "cuda/$1/forms.cu" -o "$2.o" || return
  fi
  limited ./ptx-check forms.txt "$1" "$2-lowered.so" "$original"
}

# A program that checks itself: as it was written, as NVIDIA gets its port, and as MUSA does.
# AS_WRITTEN leaves out what only a lowering does.
program() {
  local form status=0 builds=(lowered) own=$arch
  case $1 in
  warpgroups) own=90a ;;
  narrow) own=120a ;;
  esac
  if [[ -z ${REHEARSE:-} ]]; then
    [[ ${own%a} != "${arch%a}" ]] || builds=(asm port lowered)
    arch=$own mcc -DAS_WRITTEN "cuda/$1/$1.cu" -o "$2-asm" &&
      arch=$own mcc -DAS_WRITTEN "musa/$1/$1.mu" -o "$2-port" || return
  fi
  mcc -DMUSAPORT_AS=310 "musa/$1/$1.mu" -o "$2-lowered" || return
  for form in "${builds[@]}"; do
    printf '%s: ' "$form"
    limited "$2-$form" || status=$?
  done
  return "$status"
}

sample() { mcc -O2 "musa/samples/$1.mu" -o "$2" && limited "$2"; }
conformance() { mcc -O1 conformance/main.mu -o "$2" && limited "$2"; }
# NVIDIA's answers to the questions of docs/numbers.md.
numbers() { mcc -O2 numbers/numbers.mu -o "$2" && limited "$2"; }
# What the CPU toolkit is tested for must hold on a card too.
cpu() { mcc -march=native "cpu/$1.mu" -lmu{rand,sa,blas,blasLt,sparse,solver,fft} -o "$2" && limited "$2"; }

check() {
  local stem=results/${1/:/-} result
  case ${1%:*} in
  forms) forms "${1#*:}" "$stem" ;;
  program) program "${1#*:}" "$stem" ;;
  sample) sample "${1#*:}" "$stem" ;;
  conformance) conformance "" "$stem" ;;
  numbers) numbers "" "$stem" ;;
  cpu) cpu "${1#*:}" "$stem" ;;
  *) false ;;
  esac >"$stem.log" 2>&1
  case $? in
  0) result=passed ;;
  77) result='NO GPU' ;;
  124) result='FAILED: out of time' ;;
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
