#!/bin/bash
# Usage: machines.sh ACCC SOURCE PREFIX [FLAGS]
# Builds the source for each level of x86-64 that accc tells apart, with gcc and clang, and with lanes forced. Each build
# that this processor can run must print what the sequential build does.
set -eu
accc=$1 source=$2 prefix=$3
shift 3
"$accc" -noacc -w "$@" "$source" -o "$prefix.sequential" -lm
"$prefix.sequential" >"$prefix.expected"

check() {
    local compiler=$1 march=$2 feature=$3 steps=$4
    shift 4
    command -v "$compiler" >/dev/null || return 0
    ACCC_CC=$compiler "$accc" -ta=multicore -Wall -Wextra -Werror -O1 "-march=$march" "-steps=$steps" "$@" "$source" \
        -o "$prefix.lanes" -lm
    if grep -qw "$feature" /proc/cpuinfo; then
        ACC_NUM_CORES=2 "$prefix.lanes" | diff "$prefix.expected" -
    fi
}

if [[ $(uname -m) != x86_64 ]]; then
    check gcc native processor lanes "$@"
    exit
fi
check gcc x86-64 sse2 lanes "$@"
check gcc x86-64-v3 avx2 lanes "$@"
check gcc x86-64-v4 avx512vl lanes "$@"
check clang-19 x86-64-v3 avx2 random:1,lanes "$@"
check clang-19 x86-64-v4 avx512vl random:2,lanes "$@"
