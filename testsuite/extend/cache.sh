#!/bin/bash
# A description is compiled once for each text and compiler, and the cache is never trusted.
# shellcheck source=testsuite/extend/lib.sh
. "$(dirname "$0")/lib.sh"

cat >counting-cc <<'END'
#!/bin/sh
case $* in *-xc*) echo >>compilations ;; esac
exec cc "$@"
END
chmod +x counting-cc
export PIM_CC=$PWD/counting-cc
extension my.isa 'VMINE rrr lanes=u32 unit=int_alu { d = a * 2 + b }'

binary main VMINE --isa=my.isa
binary main VMINE --isa="$PWD/my.isa"
pim-ld main.o -o prog
equal "$(wc -l <compilations)" 1

echo '# A new release.' >>counting-cc
binary main VMINE --isa=my.isa
equal "$(wc -l <compilations)" 2

# Two links race to replace a damaged entry.
truncate -s 500 "$XDG_CACHE_HOME"/pimutils/*
pim-ld main.o -o first &
pim-ld main.o -o second
wait $!
exits 29 ./first
exits 29 ./second
rm compilations
pim-ld main.o -o prog
absent compilations

XDG_CACHE_HOME=$PWD/my.isa/not-a-directory pim-ld main.o -o prog
exits 29 ./prog
