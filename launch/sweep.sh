#!/usr/bin/env bash
# The subword study: 23 runs, the most telling first. Run it again to go on where it stopped.
#
#   launch/sweep.sh --workers=2     two runs side by side; or --gpus=0,1
#   launch/sweep.sh --list          trains nothing: rewrites docs/subword-study.md from the results
#
# For a grid of your own, call `chemextract sweep` (docs/launching.md).
set -euo pipefail
cd "$(dirname "$0")/.."
PATH="$PWD/.venv/bin:$PATH"

rows=symbol,bpe-dict-32k,bpe-16k,word,bpe-dict-32k-joint,bpe-32k,sp-32k,bpe-8k,bpe-dict-16k
rows+=,bpe-dict-8k,bpe-dict-char3-32k,bpe-dict-char3-16k,bpe-dict-char3-8k
# These cut ordinary words into letters, and so take the longest.
rows+=,bpe-pmi-32k,sp-chem6k,bpe-pmi-16k,bpe-pmi-8k

compare=bpe-dict-32k:word,bpe-dict-32k:symbol,bpe-dict-32k:bpe-16k,bpe-16k:symbol
compare+=,bpe-dict-32k-joint:bpe-dict-32k

exec chemextract sweep --config=configs/tagger.py --rows="$rows" --compare="$compare" \
  --seeds=1,2,3 --reseeded=symbol,bpe-16k,bpe-dict-32k --workdir=runs/subword-study \
  --results=docs/subword-study --report=docs/subword-study.md "$@"
