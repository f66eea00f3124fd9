#!/bin/bash
# Nests that go along rows are interchanged, flattened or skewed, and end as the input would.
# shellcheck source=testsuite/lift/lib.sh
. "$(dirname "$0")/lib.sh"

# nest NAME TYPE BODY: a function whose inner loop goes along rows of n elements.
nest() {
    echo "long $1($2 *a, $2 *b, $2 *c, long n, long k) {
              if (n > 0) for (long i = 0; i < k + 6; i++) { $3 }
              return 0; }"
}

# shaped MANNER OPTION...: every function of nests.c takes that shape, under each compiler.
shaped() {
    local compiler name
    for compiler in "${compilers[@]}"; do
        compiled nests.c "$compiler" "${@:2}"
        while read -r name; do
            grep "loop in $name " remarks >own
            contains own "$1"
        done < <(sed -nE 's/^long (\w+).*/\1/p' nests.c)
    done
}

need_program clang
compilers=("gcc -O2 -fno-tree-vectorize -fno-tree-pre" "clang -Os -fno-vectorize")
row='for (long j = 0; j < n; j++)'
{
    nest accumulates_f64 double "double x = c[i]; $row a[j] = a[j] / 3 + x * b[i * n + j];"
    nest two_rows_i32 int "$row { a[j] += b[i * n + j]; a[n + j] ^= a[j] + (int)i; }"
    nest shared_row_f32 float "$row a[i * n + j] = b[i * n + j] / 7 - c[j];"
    nest running_i64 long "$row { c[j] += b[i * n + j]; a[i * n + j] = c[j]; }"
    nest factor_first_f64 double "double x = a[i * n] / 3; a[i * n] = x;
                                  for (long j = 1; j < n; j++) a[i * n + j] -= x * b[j];"
} >nests.c
shaped "down its rows"
shaped "down its rows" --set=vaults=2

{
    nest stencil_f64 double "for (long j = 1; j + 1 < n; j++)
                                 a[i * n + j] = b[i * n + j - 1] / 3 + b[(i + 1) * n + j + 1];"
    nest whole_rows_i32 int "$row a[i * n + j] = b[i * n + j] * 3;"
    nest places_i32 int "for (long j = 2; j < n; j++) a[i * n + j] += (int)(i * 1000 + j);"
    nest some_f32 float "for (long j = 1; j < n; j++) if (b[i * n + j] > 2) a[i * n + j] = c[i * n + j];"
    nest unlike_rows_i64 long "$row a[i * (n + 1) + j] = b[i * (n + k) + j] + 1;"
} >nests.c
shaped "rows joined"
shaped "rows joined" --set=vaults=2

exits 0 pim-opt --offload=always --remarks --flatten=off compiled.s
lacks err "rows joined"

inside='for (long j = 1; j + 1 < n; j++)'
{
    nest five_point_f64 double "$inside a[(i + 1) * n + j] = (a[i * n + j] + a[(i + 2) * n + j] +
                                    a[(i + 1) * n + j - 1] + a[(i + 1) * n + j + 1]) / 5;"
    nest diagonal_i32 int "$inside a[(i + 1) * n + j] = (int)((unsigned)a[i * n + j + 1] * 3 +
                               (unsigned)(a[(i + 1) * n + j - 1] ^ b[i * n + j]) + (unsigned)j);"
} >nests.c
compilers=("${compilers[0]}") # clang keeps the last point in a register
shaped wavefront
shaped wavefront --set=vaults=1
