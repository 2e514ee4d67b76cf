#!/usr/bin/env bash
# Rebuilds the shipped English model from the public data, in about 75 minutes of one core.
#     CHEMEXTRACT_DATA=DIR launch/rebuild_en.sh [MODEL]
# Started again, it goes on where it stopped. MODEL is chemextract/models/en unless given.
set -euo pipefail
source "$(dirname "$0")/environment.sh"
data=$(realpath "${CHEMEXTRACT_DATA:?set CHEMEXTRACT_DATA to the data folder (docs/data.md)}")
model=$(realpath "${1:-$(dirname "$0")/../chemextract/models/en}")
export CHEMEXTRACT_DATA=$data
prepare vectors,lexicon
runs=runs/en

[ -f $runs/vectors.npz ] || python -m chemextract.experiments.tagger_vectors $runs/vectors.npz
chemextract train --config=configs/en.py:teacher --workdir=$runs/teacher
[ -f $runs/taught.jsonl ] || chemextract extract "$data"/unlabelled/{abstracts,patents}.jsonl.gz \
    --model=$runs/teacher --steps=mentions --output=$runs/taught.jsonl
chemextract train --config=configs/en.py:student --workdir=$runs/student
chemextract train --config=configs/en.py:final --workdir=$runs/final
python -m chemextract.experiments.shipping $runs/final tagger "$model"

launch/rebuild_lexicon.sh "$model"
chemextract train --config=configs/en_relations.py --workdir=$runs/relations
python -m chemextract.experiments.shipping $runs/relations relations "$model"
