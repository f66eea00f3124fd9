#!/bin/bash
# Does pim-opt's time grow linearly with its input? The inputs are gcc's code for a
# few loops, copied many times: as separate functions, and into one huge function.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

cat >loops.c <<'EOF'
void loops(int n, float *a, const float *b, int *c, const double (*m)[n], double *sums)
{
    for (int i = 0; i < n; i++)
        a[i] = 3 * b[i] + a[i];
    for (int i = 0; i < n; i++)
        if (c[i] < 0)
            c[i] = 0;
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            sums[j] += m[i][j];
    for (int i = 1; i < n; i++)
        c[i] = c[i - 1] * 5 + i;
}
EOF
gcc -O2 -fno-asynchronous-unwind-tables -S loops.c

# input SHAPE COPIES. In one function, a copy's returns lead on to the next copy.
input() {
    awk -v shape="$1" -v copies="$2" '
        /^loops:/ { inside = 1; next }
        /\.size\tloops/ { inside = 0; past = 1 }
        inside { body[++lines] = $0 }
        past && !/\tloops/ { data = data $0 "\n" }
        END {
            for (copy = 0; copy < copies; copy++) {
                if (shape == "functions" || copy == 0)
                    printf "\t.globl f%d\n\t.type f%d, @function\nf%d:\n", copy, copy, copy
                for (i = 1; i <= lines; i++) {
                    line = body[i]
                    gsub(/\.L[0-9F][0-9A-Z]*/, "&_" copy, line)
                    print shape == "one" && line == "\tret" ? "\tjmp .Lnext" copy : line
                }
                if (shape == "one")
                    print ".Lnext" copy ":"
            }
            printf "\tret\n%s", data
        }' loops.s
}

# seconds COMMAND...: the least processor time of three runs, children included.
seconds() {
    local TIMEFORMAT='%U %S'
    for _ in 1 2 3; do { time "$@" 2>&3; } 3>&2 2>&1; done | awk '{ print $1 + $2 }' | sort -n | sed -n 1p
}

title "pim-opt's time against the size of its input (linear: the last column does not grow)"
printf '  %-10s %7s %10s %9s %9s %12s\n' shape lines offloaded "GNU as" pim-opt "us per line"
for shape in functions one; do
    for copies in 20 200 2000; do
        input $shape $copies >in.s
        as_time=$(seconds as in.s -o in.o)
        opt_time=$(seconds pim-opt --offload=always --summary=summary in.s -o out.s)
        offloaded=$(awk '{ sum += $1 + $2 } END { print sum + 0 }' summary)
        ((offloaded >= copies)) || { echo "only $offloaded loops were offloaded" >&2; exit 1; }
        awk -v shape=$shape -v loops="$offloaded" -v as="$as_time" -v opt="$opt_time" 'END {
            printf "  %-10s %7d %10d %7.2f s %7.2f s %12.1f\n", shape, NR, loops, as, opt, 1e6 * opt / NR }' in.s
    done
done
