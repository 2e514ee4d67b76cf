#!/usr/bin/env bash
# Extracts from the English examples. Further arguments go to `chemextract extract`.
set -euo pipefail
source "$(dirname "$0")/environment.sh"
prepare ""
chemextract extract examples/case_report.txt examples/synthesis.txt examples/abstracts.jsonl \
    --to=terminal "$@"
