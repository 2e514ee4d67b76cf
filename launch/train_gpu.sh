#!/usr/bin/env bash
# Trains on one NVIDIA GPU, the first unless CUDA_VISIBLE_DEVICES names others.
#
#   pip install -e '.[cuda]'
#   launch/train_gpu.sh --config=configs/tagger.py:bpe-dict-32k --workdir=runs/gpu
set -euo pipefail
PATH="$(cd "$(dirname "$0")/.." && pwd)/.venv/bin:$PATH"
export CUDA_VISIBLE_DEVICES="${CUDA_VISIBLE_DEVICES:-0}"
# Without this, JAX falls back to the CPU when the GPU cannot be used.
export JAX_PLATFORMS=cuda,cpu
if ! python -c 'import jax; jax.devices("gpu")' 2>/dev/null; then
  echo "$0: JAX finds no GPU; check nvidia-smi, and pip install -e '.[cuda]'." >&2
  exit 2
fi
exec chemextract train "$@"
