#!/bin/sh
# run_check.sh NAME: builds and runs one check, and prints its row of the table. The Makefile sets
# the variables.
# shellcheck disable=SC2154
name=$1
log=results/$name.log
case $name in
*-native) folder=${name%-native} choice=-DMUSAPORT_NATIVE ;;
math-float) folder=math choice=-DONLY_FLOAT ;;
*) folder=$name choice= ;;
esac

row() {
  printf '%-16s%-17s%s\n' "$name" "$1" "$2"
  exit 0
}

# shellcheck disable=SC2086 # FLAGS holds several words, and the choice may be none.
"$MCC" --offload-arch="$ARCH" -std=c++17 -w $FLAGS $choice "$folder"/*.mu -L"$MUSA_PATH/lib" -lmusart \
  -o "results/$name" >"$log" 2>&1 ||
  row 'DOES NOT BUILD' "$(grep -m 1 -e error -e 'not found' "$log")"

(cd "$folder" && LD_LIBRARY_PATH=$MUSA_PATH/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
  timeout "$LIMIT" "../results/$name") >>"$log" 2>&1
status=$?
case $status in
0) row passed ;;
77) row 'NO DEVICE' ;;
124) row 'TIMED OUT' "after $LIMIT seconds" ;;
*) row FAILED "$(grep -i -m 1 -e fail -e error "$log" || echo "exit status $status")" ;;
esac
