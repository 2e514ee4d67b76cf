#!/usr/bin/env bash
# Installs the last commit on every host of an existing Cloud TPU VM, and trains there.
#
#   launch/train_tpu.sh NAME ZONE --config=configs/tagger.py:symbol \
#     --config.data_dir=/mnt/data --workdir=/mnt/runs/tpu
#
# Paths are the VM's. With several hosts, add --config.distributed.enabled and put the workdir on
# a file system that they share. PYTHON names the VM's interpreter, 3.11 or later.
set -euo pipefail
if [[ $# -lt 3 ]]; then
  echo "usage: $0 NAME ZONE --workdir=DIR [--flag=value ...]" >&2
  exit 2
fi
name=$1 zone=$2
shift 2

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
git -C "$(dirname "$0")/.." archive --output="$folder/chemextract.tar" HEAD
gcloud compute tpus tpu-vm scp "$folder/chemextract.tar" "$name:" --zone="$zone" --worker=all

# %q keeps each flag one word in the VM's shell, whatever it holds.
gcloud compute tpus tpu-vm ssh "$name" --zone="$zone" --worker=all --command="
  set -e
  mkdir -p chemextract && tar -xf chemextract.tar -C chemextract && cd chemextract
  test -d .venv || $(printf %q "${PYTHON:-python3}") -m venv .venv
  .venv/bin/pip install --quiet --editable '.[tpu]'
  JAX_PLATFORMS=tpu,cpu .venv/bin/chemextract train $(printf '%q ' "$@")"
