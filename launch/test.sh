#!/usr/bin/env bash
# Runs the tests. Further arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/environment.sh"
prepare "$TEST_EXTRAS"
python -m pytest -q --numprocesses=2 --dist=loadfile "$@"
