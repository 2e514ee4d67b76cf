#!/usr/bin/env bash
#SBATCH --job-name=chemextract-sweep
#SBATCH --cpus-per-task=1
#SBATCH --requeue
# One job of launch/sweep_slurm.sh: a run if it is part of the array, and otherwise the report.
set -euo pipefail
if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
  exec "$@" --index="$SLURM_ARRAY_TASK_ID"
fi
exec "$@" --list
