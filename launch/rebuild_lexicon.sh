#!/usr/bin/env bash
# Rebuilds the linking index and the structure tables from the public data in CHEMEXTRACT_DATA.
# Usage: launch/rebuild_lexicon.sh [MODEL_FOLDER]   (default: the shipped English model)
set -euo pipefail
root="$(cd "$(dirname "$0")/.." && pwd)"
python="${PYTHON:-$root/.venv/bin/python}"
exec "$python" -m chemextract.experiments.lexicon_building "${1:-$root/chemextract/models/en}"
