#!/usr/bin/env bash
# Submits a sweep's waiting runs as one Slurm array, and a last job that writes the report.
#
#   launch/sweep_slurm.sh launch/sweep.sh
#   SBATCH_GPUS=1 launch/sweep_slurm.sh chemextract sweep --rows=bpe-8k,bpe-16k --workdir=runs/a
#
# sbatch reads SBATCH_PARTITION, SBATCH_ACCOUNT, SBATCH_GPUS and the like from the environment.
# Submit it again after a time limit: runs resume from their last epoch.
set -euo pipefail
if [[ $# -eq 0 ]]; then
  echo "usage: $0 SWEEP_COMMAND [--flag=value ...]" >&2
  exit 2
fi
export SBATCH_TIMELIMIT="${SBATCH_TIMELIMIT:-120}" SBATCH_MEM_PER_NODE="${SBATCH_MEM_PER_NODE:-8G}"

waiting=$("$@" --list | awk '$2 == "waiting" { print $1 }' | paste -s -d, -)
if [[ -z $waiting ]]; then
  echo "Every run is finished, and the report is up to date." >&2
  exit 0
fi
# The command travels as the job's arguments, so no shell reads it a second time.
job=$(dirname "$0")/sweep_task.sbatch
array=$(sbatch --parsable --array="$waiting" "$job" "$@")
sbatch --dependency="afterany:${array%%;*}" "$job" "$@"
