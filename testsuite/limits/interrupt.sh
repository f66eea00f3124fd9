#!/bin/bash
# An interrupt stops the children and theirs, is reported, and leaves nothing.
# shellcheck source=testsuite/limits/lib.sh
. "$(dirname "$0")/lib.sh"

pim-as pim.s -o pim.o
printf '%s\n' 'extend rvu' 'VMINE rrr lanes=u32 unit=int_alu { d = a * 2 + b }' >my.isa

# Like a compiler's driver, this passes no signal on to its own child.
script stuck <<'END'
[ "$1" = --version ] && exit
for word; do
    case $previous in -o | --MD) echo half >"$word" ;; esac
    previous=$word
done
sh -c 'echo $$ >number; mv number grandchild; exec sleep 60'
END

# interrupt SIGNAL FILE COMMAND...: signals the tool alone, once FILE is there.
interrupt() {
    local status=0
    rm -f grandchild
    env --default-signal "${@:3}" 2>err &
    until [ -e "$2" ]; do
        kill -0 $!
        [ $SECONDS -lt 100 ] || fail "$3 never made $2"
        sleep 0.01
    done
    kill "-$1" $!
    wait $! || status=$?
    equal "$3 $status" "$3 $((128 + $(kill -l "$1")))"
    contains err "$3: interrupted by SIG$1"
    [ "$2" != grandchild ] || is_gone grandchild
    nothing_is_left
}

script deaf <<<"trap '' TERM; exec ./stuck \"\$@\""
PIM_CC=./deaf aside interrupt TERM grandchild pim-cc pim.o -o made/out
deaf_case=$!

export PIM_AS=./stuck
for signal in INT TERM HUP QUIT; do
    interrupt $signal grandchild pim-as pim.s --MD made/rule -o made/out
done
interrupt INT grandchild pim-as device.s -o made/out
interrupt INT grandchild pim-opt pim.s -o made/out
interrupt INT grandchild pim-cc -c pim.s -o made/out
interrupt INT grandchild pim-compare --json=made/out -- main.c
interrupt INT grandchild pim-compare --vary=arg=1,2 --jobs=1 --csv=made/out -- main.c
unset PIM_AS

export PIM_CC=./stuck
interrupt TERM grandchild pim-ld pim.o -o made/out
interrupt TERM grandchild pim-cc pim.o -o made/out
interrupt TERM grandchild pim-cc -c -fstack-usage main.c -o made/out
interrupt TERM grandchild pim-isagen --check my.isa

# The replay has begun its output, and waits for the rest of a trace.
mkfifo trace
exec 3<>trace
interrupt INT made/out pim-sim --replay=trace --request-size=64 --memory-trace=made/out
wait $deaf_case
