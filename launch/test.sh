#!/usr/bin/env bash
# Runs the tests. Further arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/environment.sh"
prepare test,ja,libsvm,thundersvm,structures,beam,plots
python -m pytest -q --numprocesses=2 --dist=loadfile "$@"
