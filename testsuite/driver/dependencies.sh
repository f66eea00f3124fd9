#!/bin/bash
# Dependency files and other side files are those that the compiler alone makes.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

echo '#define VALUE 1' >value.h
printf '#include "value.h"\n.long VALUE\n' >data.S

# same_files ARGUMENT...
same_files() {
    local tool
    for tool in "$PIM_CC" pim-cc; do
        rm -rf "$tool.run"
        mkdir -p "$tool.run/sub dir"
        (cd "$tool.run" && "$tool" "$@" && find . -type f | sort &&
            find . -name '*.d' | sort | xargs -r -d '\n' cat) >"$tool.made"
    done
    diff "$PIM_CC.made" pim-cc.made || fail "they differ for: $*"
}

check() {
    same_files -MM ../add.c ../main.c
    same_files -MD -c ../add.c
    same_files -O2 -MMD -MP -c ../add.c -o "sub dir/sum.o"
    same_files -MMD -MT target -MF other.d -c ../add.c -o sum.o
    same_files -Wp,-MMD,other.d -MT sum.o -c ../add.c -o sum.o
    same_files -MMD -S ../add.c
    same_files -MMD -c ../data.S
    same_files -MMD ../add.c ../main.c
    same_files -MMD -ftest-coverage ../add.c ../main.c -o "sub dir/program"
    same_files -fstack-usage -ftest-coverage -c ../add.c -o "sub dir/sum.o"
}
under_each_compiler check

# gcc appends to this report, so pim-cc's own further runs must not.
gcc -O3 -fopt-info-vec-all=stock.report -c add.c
PIM_CC=gcc pim-cc -O3 -fopt-info-vec-all=own.report -c add.c
cmp stock.report own.report
