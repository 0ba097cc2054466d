#!/bin/bash
# Runs a bydiv worker on each node, on all the GPUs that the job has there. Arguments go to
# `bydiv worker`, which must be on the PATH:
#
#   sbatch --nodes=8 --gpus-per-node=4 worker.sbatch --coordinator head:7467 \
#     --credentials ~/keys/worker.credentials
#
# Ask for the GPUs on the command line, with --gpus-per-node, --gres=gpu:N or --gpus. The script
# names none itself: a default written in one of these ways would override the other two.
#
# The job ends when no work is left. Before its time limit, or when pre-empted, it hands back its
# work and queues again.
#
#SBATCH --job-name=bydiv
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=4
#SBATCH --time=12:00:00
#SBATCH --signal=B:USR1@90
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

# With "auto", a node with a broken driver would quietly spend its allocation on the CPU.
export BYDIV_DEVICE=${BYDIV_DEVICE:-gpu}
export BYDIV_GIVE_UP_SECONDS=${BYDIV_GIVE_UP_SECONDS:-900}

if [[ -z ${SLURM_JOB_GPUS:-} ]]; then
  echo "Job $SLURM_JOB_ID has no GPU. Give sbatch --gpus-per-node=N or --gres=gpu:N." >&2
fi

time_is_up=false
trap 'time_is_up=true; scancel --signal=USR1 "$SLURM_JOB_ID"' USR1
# Slurm sends TERM to the workers too. If this shell left first, they would be killed.
trap : TERM

# One node's failure does not stop the others.
srun --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" --kill-on-bad-exit=0 --wait=0 \
  bydiv worker --exit-when-idle "$@" &
workers=$!
while kill -0 "$workers" 2>/dev/null; do
  wait "$workers" # a signal cuts this short
done
wait "$workers"
status=$?

# A worker exits 0 after a signal too, and Slurm would take that for a finished job.
in_grace_time() {
  [[ $(squeue --noheader --jobs="$SLURM_JOB_ID" --states=running --Format=PreemptTime) == *[0-9]* ]]
}
if $time_is_up || in_grace_time; then
  echo "The workers have handed back their work; queueing job $SLURM_JOB_ID again." >&2
  exec scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
