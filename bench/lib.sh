# shellcheck shell=bash
# Sourced by every benchmark, which then runs in an empty directory of its own.
# A benchmark fails on a wrong result; a missed target is only reported.

set -euo pipefail
export LC_ALL=C

bench_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# title TEXT: what is measured, and on what.
title() {
    echo "$1"
    echo "($(sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo); $(gcc --version | sed -n 1p))"
}

# build PROGRAM SOURCE...: C with the host's best code, assembly with pim-as, and race.c.
build() {
    local program=$1 source objects=()
    for source in "${@:2}" "$bench_dir/race.c"; do
        objects+=("${source##*/}.o")
        case $source in
        *.c) gcc -O3 -march=native -I"$bench_dir" -c "$source" -o "${objects[-1]}" ;;
        *) pim-as "$source" -o "${objects[-1]}" ;;
        esac
    done
    pim-ld "${objects[@]}" -o "$program"
}

# simulate ARGUMENT...: pim-sim, which leaves report.json and shows its report only on failure.
simulate() {
    pim-sim --json=report.json "$@" 2>report || { cat report >&2; exit 1; }
}

# write_source ISA SHAPE COUNT [NAME=VALUE]...: assembly to time the tools on; see source.awk.
write_source() {
    awk -f "$bench_dir/source.awk" isa="$1" shape="$2" count="$3" "${@:4}" /dev/null
}

# tenfold LABEL COMMAND...: runs it with 1 and with 10 in place of each '{}.' Only ours have a target.
tenfold() {
    local command=("${@:2}")
    take-turns 3 "${command[@]//\{\}/1}" vs "${command[@]//\{\}/10}" | awk -v label="$1" '{
        printf "    %-14s %7.3f s %7.3f s %5.1f x %6d MiB %6d MiB %5.1f x", label, $1, $3, $3 / $1,
            $2 / 1024, $4 / 1024, $4 / $2
        print label ~ /^pim/ ? "   target 12: " ($3 <= 12 * $1 && $4 <= 12 * $2 ? "met" : "MISSED") : "" }'
}
