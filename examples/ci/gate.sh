#!/usr/bin/env bash
# A gate for CI: fails on errors that the committed baseline lacks, and leaves reports to publish.
# Run it at the top of the repository. Make the baseline once, and again to accept a change:
#
#   musaport check . --format json --fail-on never -o musaport-baseline.json
set -euo pipefail

reports=${1:?name a folder for the reports}
check=(musaport check . --baseline musaport-baseline.json)

mkdir -p "$reports"
"${check[@]}" --fail-on never --format markdown -o "$reports/musaport.md"
"${check[@]}" --fail-on never --format sarif -o "$reports/musaport.sarif"
"${check[@]}"
