#!/bin/sh
# mcc, under one of Clang's names.
exec "$(dirname "$(realpath "$0")")/mcc" "$@"
