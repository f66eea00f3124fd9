#!/bin/bash
# pim-as, pim-ld and pim-objdump, each beside the GNU tool. INSTRUCTIONS=N changes the million.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"
count=${INSTRUCTIONS:-1000000}

# row LABEL TARGET ROUNDS GNU-COMMAND... vs OUR-COMMAND...: TARGET is the most that ours may take,
# over GNU's; 0 for none.
row() {
    take-turns "${@:3}" | awk -v label="$1" -v target="$2" '{
        printf "  %-46s %9.1f ms %9.1f ms %6.2f x", label, 1e3 * $1, 1e3 * $3, $3 / $1
        print target ? "   target " target ": " ($3 <= target * $1 ? "met" : "MISSED") : "" }'
}

# assemble LABEL COUNT NAME=VALUE...: leaves rvu.o and avx512.o.
assemble() {
    write_source rvu instructions "${@:2}" >rvu.s
    write_source avx512 instructions "${@:2}" >avx512.s
    row "pim-as, $1" 4 3 as avx512.s -o avx512.o vs pim-as rvu.s -o rvu.o
}

# host_only LABEL ROUNDS SOURCE: leaves gnu.o.
host_only() {
    row "pim-as, $1" 1.3 "$2" as "$3" -o gnu.o vs pim-as "$3" -o ours.o
    cmp gnu.o ours.o
}

title "The tools beside GNU's, in CPU time with their children"
printf '  %-46s %12s %12s\n' "$count RVU instructions, or AVX-512" GNU pimutils
assemble "a tenth as many, with unwind tables" $((count / 10)) syntax=att frames=1
assemble "Intel syntax" "$count"
assemble "AT&T syntax" "$count" syntax=att
row "pim-objdump -d" 0.5 3 objdump -d avx512.o vs pim-objdump -d rvu.o
listed=$(pim-objdump -d rvu.o | grep -c PIM_)
((listed == count)) || { echo "pim-objdump listed $listed PIM instructions" >&2; exit 1; }

echo "  host code only"
gcc -O2 -S "$bench_dir/../examples/fade.c"
host_only "$(wc -l <fade.s) lines from gcc -O2" 100 fade.s
row "  env, which only starts GNU as" 0 100 as fade.s -o gnu.o vs env as fade.s -o gnu.o
row "pim-ld, that object" 1.3 30 cc gnu.o -o gnu vs pim-ld gnu.o -o ours
cmp <(./gnu) <(./ours)
gcc -O2 -g -S "$bench_dir/kernels/harness.c"
host_only "$(wc -l <harness.s) lines from gcc -O2 -g" 100 harness.s
host_only "$count instructions" 3 avx512.s
row "pim-objdump -d, the same" 0 3 objdump -d gnu.o vs pim-objdump -d gnu.o

echo 'int main(void) { return 0; }' | gcc -c -xc - -o main.o
for ((i = 0; i < 200; i++)); do
    write_source avx512 sections $((count / 4000)) syntax=att prefix=part$i | as -o part$i.o
done
row "pim-ld, 200 objects of $((count / 4000)) functions" 1.3 5 \
    cc main.o part*.o -o gnu vs pim-ld main.o part*.o -o ours
