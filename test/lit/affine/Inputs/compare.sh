#!/bin/sh
# Usage: compare.sh PROGRAM EXPECTED. Tiles depend on the number of threads, and results must not.
for threads in 1 3 8; do
    ACC_NUM_CORES=$threads "$1" | diff "$2" - || exit
done
