#!/bin/bash
# Do pim-opt's time and memory grow linearly with its input? The inputs are gcc's code for a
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

title "pim-opt on ten times the loops, in CPU time with children and the largest process's memory"
copies=100
for shape in functions one; do
    input $shape $copies >1.s
    input $shape $((10 * copies)) >10.s
    echo "  $(wc -l <1.s) and $(wc -l <10.s) lines, in ${shape/one/one function}"
    tenfold "GNU as" as '{}.s' -o in.o
    tenfold pim-opt pim-opt --offload=always --summary=summary '{}.s' -o out.s
    offloaded=$(awk '{ sum += $1 + $2 } END { print sum + 0 }' summary)
    ((offloaded >= 10 * copies)) || { echo "only $offloaded loops were offloaded" >&2; exit 1; }
done
