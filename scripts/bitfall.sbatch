#!/usr/bin/env bash
# Runs a bitfall command as a Slurm job array, one part a task:
#
#   sbatch --array=1-64 bitfall.sbatch gen friends --count 1e10 --format packed -o set/
#   sbatch --array=1-64 bitfall.sbatch verify set/ -o check/
#
# To resume, submit the same line again: finished parts are only checked.
# The folders must be on a file system that the nodes share. BITFALL names the
# binary, if it is not on the PATH. Options given to sbatch override those below.
#
#SBATCH --job-name=bitfall
#SBATCH --array=1-16
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --mem=2G
#SBATCH --time=1:00:00
#SBATCH --requeue
#SBATCH --output=bitfall-%A_%a.log
#SBATCH --open-mode=append
set -euo pipefail

# Where Slurm does not confine a task, bitfall would take every core of the node.
threads=(--threads "${SLURM_CPUS_PER_TASK:-1}")
output=
previous=
for argument; do
  case $argument in
    --threads | --threads=*) threads=() ;;
    -o?* | --output=*) output=$argument ;;
  esac
  case $previous in
    -o | --output) output=$argument ;;
  esac
  previous=$argument
done

if [[ $output != */ ]]; then
  echo "error: the tasks need a job folder to write their parts to; give -o DIR/, with the slash" >&2
  exit 2
fi

exec "${BITFALL:-bitfall}" "$1" --shard slurm ${threads[@]+"${threads[@]}"} "${@:2}"
