#!/usr/bin/env bash
# usage: sbatch --array=NUMBERS sweep.sbatch SWEEP JOBS
# Slurm runs a copy of this file, so it has to be told where the script `sweep` is.
#SBATCH --job-name=sweep --requeue --open-mode=append
export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}

"$1" run "$2" "$SLURM_ARRAY_TASK_ID" && exit
((${SLURM_RESTART_COUNT:-0} >= ${RETRIES:-2})) || scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
exit 1
