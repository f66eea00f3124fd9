#!/bin/bash
# Every benchmark kernel, at a small size and with all that is legal offloaded,
# prints the checksum that the stock compiler's program prints.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

kernels=$top_srcdir/bench/kernels
cc -O2 -c "$kernels/harness.c"
processor=-march=native
! has_cpu avx512vl || processor="-march=skylake-avx512 -mprefer-vector-width=512"

listed=(harness.c)
while read -r name _ sizes flags; do
    IFS=, read -ra arguments <<<"$sizes"
    read -ra build <<<"-O3 $processor $flags"
    build+=("$kernels/$name.c" harness.o -lm)
    cc "${build[@]}" -o host
    pim-cc --pim-offload=always "${build[@]}" -o "$name"
    ./host "${arguments[@]}" >expected
    contains expected checksum
    equal "$name: $("./$name" "${arguments[@]}")" "$name: $(cat expected)"
    listed+=("$name.c")
done < <(grep '^[a-z]' "$kernels/list")

equal "$(printf '%s\n' "${listed[@]}" | sort)" "$(cd "$kernels" && printf '%s\n' *.c)"

exits 0 pim-sim --functional --region=vector_sum --json=report.json ./vector-sum 5003
[ "$(json report.json .pim.instructions)" -gt 0 ] || fail "the vector sum was not offloaded"

rejects "size 2 is missing" ./laplace 10
rejects "'10x' is not a size" ./axpy 10x
