#!/bin/bash
# Ten times the input should take each tool at most 12 times the time and the memory. The
# smaller input is large enough that starting the tool is a small part of its time.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

# shape LABEL ISA SHAPE COUNT
shape() {
    echo "  $4 and $(($4 * 10)) $1"
    write_source "$2" "$3" "$4" >1.s
    write_source "$2" "$3" $(($4 * 10)) >10.s
    if [[ $2 == rvu && $3 != macros ]]; then
        write_source avx512 "$3" "$4" >host1.s
        write_source avx512 "$3" $(($4 * 10)) >host10.s
        tenfold "GNU as" as 'host{}.s' -o host.o
    fi
    tenfold pim-as pim-as '{}.s' -o '{}.o'
    tenfold pim-ld pim-ld -shared '{}.o' -o '{}.so'
    tenfold pim-objdump pim-objdump -dr '{}.o'
    tenfold pim-opt pim-opt '{}.s'
}

title "Ten times the input, in CPU time with children and the largest process's memory"
shape instructions rvu instructions 20000
shape "functions, each in a section" rvu sections 1000
shape "functions, each in a COMDAT group" rvu groups 1000
shape "symbols of code, and of data" rvu symbols 5000
shape "uses of a macro" rvu macros 1000
shape "words of device code" amc instructions 3000
shape "kernels, each in a section" amc sections 500
