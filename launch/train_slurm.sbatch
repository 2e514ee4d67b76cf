#!/usr/bin/env bash
#SBATCH --job-name=chemextract-train
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=1
#SBATCH --cpus-per-task=4
#SBATCH --mem=16G
#SBATCH --time=04:00:00
#SBATCH --requeue
# One data-parallel training on Slurm, with one task for each GPU. Submit it from the checkout.
#
#   sbatch launch/train_slurm.sbatch --config=configs/tagger.py:symbol --workdir=runs/slurm
#   sbatch --nodes=2 --ntasks-per-node=4 --gpus-per-node=4 launch/train_slurm.sbatch ...
#
# All nodes must see the same workdir. A requeued or resubmitted job resumes.
set -euo pipefail
export PATH="$PWD/.venv/bin:$PATH" JAX_PLATFORMS=cuda,cpu
if [[ ${SLURM_NTASKS:-1} -gt 1 ]]; then
  # JAX reads the coordinator and each task's rank and GPU from Slurm's variables.
  set -- "$@" --config.distributed.enabled=true
fi
exec srun --kill-on-bad-exit=1 chemextract train "$@"
