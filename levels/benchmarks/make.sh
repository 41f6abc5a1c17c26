#!/bin/sh
# How these suites were made. They are fixed: results are only comparable on the same levels, so
# do not run this again after changing the generator.
set -eu
cd "$(dirname "$0")"
seed=100
for task in append-still append-dynamic append-spawn prune-still prune-still-hard prune-dynamic \
    prune-spawn navigation; do
    seed=$((seed + 1))
    ../../bin/safelife generate "presets/$task" -n 100 --seed "900000$seed" -o "$task.npz" --force
done
