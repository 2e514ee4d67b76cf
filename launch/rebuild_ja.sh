#!/usr/bin/env bash
# Rebuilds the shipped Japanese model: a few minutes on one core.
#
#   pip install -e '.[ja]'
#   CHEMEXTRACT_DATA=DIR launch/rebuild_ja.sh
#
# Training resumes in build/ja. Delete that folder after changing a recipe or its data.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH="$PWD/.venv/bin:$PATH"

python -m chemextract.experiments.japanese_data build/ja
chemextract train --config=configs/ja.py --workdir=build/ja/tagger
chemextract train --config=configs/ja_relations.py --workdir=build/ja/relations
for part in tagger relations; do
  python -m chemextract.experiments.shipping "build/ja/$part" "$part" chemextract/models/ja
done
