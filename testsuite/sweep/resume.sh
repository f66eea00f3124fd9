#!/bin/bash
# A sweep resumes after a signal, and trusts no result that is cut short.
# shellcheck source=testsuite/sweep/lib.sh
. "$(dirname "$0")/lib.sh"

sweep=(--offload=always --jobs=1 --vary 'arg=100,13' --csv=out.csv "${program[@]}")
mkdir tmp

# interrupt SIGNAL: while the second point's first run is waiting.
interrupt() {
    local status=0 tries
    TMPDIR=$PWD/tmp env --default-signal=INT pim-compare "${sweep[@]}" 2>log &
    until grep -qx 13 runs; do
        kill -0 $!
        sleep 0.02
    done
    kill "-$1" $!
    wait $! || status=$?
    equal "$status" $((128 + $(kill -l "$1")))
    absent out.csv
    # The workers follow, and take their programs with them.
    for ((tries = 0; tries < 500; tries++)); do
        compgen -G 'tmp/*/*program' >/dev/null || return 0
        sleep 0.02
    done
    fail "a worker is left: $(ls -R tmp)"
}
touch hold
interrupt INT
ran 3
interrupt KILL
ran 1
rm hold
exits 0 pim-compare "${sweep[@]}"
contains err "2 from the store"
ran 2

mv out.csv whole.csv
results=(pim-sweep/*/result)
truncate -s -3 "${results[@]:0:3}"
: >"${results[3]}"
sed -i 's/"time_ns":/&1/' "${results[@]:4}"
exits 0 pim-compare "${sweep[@]}"
ran 4
cmp out.csv whole.csv
