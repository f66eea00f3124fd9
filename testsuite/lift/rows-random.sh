#!/bin/bash
# Random nests, whose rows and scalars depend on each other in every way, give the native
# results when they run row by row. For a longer run, or to repeat a failure:
#
#     rows-random.sh FIRST-BATCH BATCHES
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
need_program clang

first=${1:-0} batches=${2:-4} size=16

# pick CHOICE...: sets picked.
pick() {
    state=$(((state * 1103515245 + 12345) % 2147483648))
    shift $((state / 65536 % $#))
    picked=$1
}

scalars=('x[i]' 'y[i]' 'y[i]' 'a[i*p]' 'a[i*p+i]' 'a[i*p+2]' 'x[0]' 'x[n-1-i]')
elements=('a[i*p+j]' 'a[i*p+j]' 'a[i*p+j]' 'x[j]' 'x[j]' 'y[j]' 'a[2*p+j]' 'a[j*p+i]' 'x[n-1-j]')

# fill_in TEXT: prints it with a random element for each E, scalar for each S and either for each V.
fill_in() {
    local text=$1
    while [[ $text =~ [ESV] ]]; do
        case ${BASH_REMATCH[0]} in
        E) pick "${elements[@]}" ;;
        S) pick "${scalars[@]}" ;;
        V) pick E E E S t j ;;
        esac
        text=${text/${BASH_REMATCH[0]}/$picked}
    done
    printf '        %s\n' "$text"
}

gap() {
    pick '' 'S = s;' 'S = s + t;' 'S += s * 3;' 't = s ^ S;' 't = S / (S | 1); S = t;' 'S = i;' \
        'if (s & 4) S = s;' 'S = s; S ^= t;'
    fill_in "$picked"
}

row() {
    pick '0; j < n; j++' '0; j < n; j++' '0; j < n; j++' '0; j < i; j++' 'i + 1; j < n; j++' \
        '0; j <= i; j++' 'n - 1; j >= 0; j--'
    local bounds=$picked
    pick 's += E * V;' 's += E * V;' 'S += E * V;' 'E -= t * V;' 'E = E + V;' 's ^= E; E += V;' \
        'T e = E; s = e > s ? e : s;' 'T e = E + V, *q = &E; if (e < *q) *q = e;' \
        'if (E & 1) s += V;' 's += E; t += E;' 'a[i*p+j] += S * E;'
    fill_in "for (I j = $bounds) { $picked }"
}

nest() {
    pick unsigned 'unsigned long'
    printf '#define T %s\n' "$picked"
    pick int long
    printf '#define I %s\nvoid f%d(T *a, T *x, T *y, I m, I n, I p)\n{\n' "$picked" "$1"
    pick '0; i < m; i++' '0; i < m; i++' 'm - 1; i >= 0; i--'
    printf '    for (I i = %s) {\n' "$picked"
    pick 'T s = 0, t = S;' 'T s = S, t = 5;'
    fill_in "$picked"
    gap
    pick 1 1 2
    for ((left = picked; left > 0; left--)); do
        row
        gap
    done
    printf '        y[i] ^= s;\n    }\n}\nenum { size%d = sizeof(T) };\n#undef T\n#undef I\n' "$1"
}

compilers=("gcc -O2 -fno-tree-vectorize" "clang -O2 -fno-vectorize -fno-unroll-loops -fno-addrsig"
    "gcc -O1 -masm=intel")
options=(--vector-size=64 "--vector-size=32 --set=vpu.registers=4" --set=vaults=4
    "--vector-size=128 --pipeline=off" "--vector-size=64 --reuse=off --unroll=2")

cc -O2 -D_GNU_SOURCE -c "$top_srcdir/testsuite/lift/rows-driver.c" -o driver.o
taken=0
for ((batch = first; batch < first + batches; batch++)); do
    state=$((batch * 7919 + 1)) table=
    for ((number = 0; number < size; number++)); do
        nest $number
        table+="{size$number, f$number}, "
    done >nests.c
    echo "const struct { long size; void *run; } nests[] = {$table{0}};" >>nests.c
    read -ra compiler <<<"${compilers[batch % ${#compilers[@]}]}"
    read -ra own <<<"${options[batch % ${#options[@]}]}"
    machine=()
    [[ ${own[-1]} != --set=* ]] || machine=("${own[-1]}")
    "${compiler[@]}" -fno-builtin -S nests.c
    as --noexecstack nests.s -o native.o
    cc driver.o native.o -o native
    ./native >want

    exits 0 pim-opt --offload=always --remarks "${own[@]}" nests.s -o rows.s
    taken=$((taken + $(grep -c "row by row" err || true)))
    pim-as "${machine[@]}" rows.s -o rows.o
    pim-ld driver.o rows.o -o rows
    pim-sim --functional "${machine[@]}" ./rows >got 2>err || true
    cmp -s want got ||
        fail "batch $batch (${compiler[*]}; ${own[*]}) differs:"$'\n'"$(diff want got | head)"
done
echo "$taken of $((batches * size)) nests ran row by row"
((3 * taken >= batches * size)) || fail "too few nests ran row by row"
